"""An arithmetic coder. Symbol `s` has the share `(bounds[s + 1] - bounds[s]) / bounds[-1]`, with bounds below 2^32."""
from bisect import bisect_right
from collections.abc import Sequence

LEAST_SPAN = 1 << 56  # so that rounding wastes less than 2^-24 of it


class Encoder:
    """For short messages: the whole code is one integer, so that carries need no care."""

    def __init__(self) -> None:
        self.low, self.span, self.size = 0, 1, 0

    def encode(self, bounds: Sequence[int], symbol: int) -> None:
        while self.span < LEAST_SPAN:
            self.low, self.span, self.size = self.low << 8, self.span << 8, self.size + 1
        step = self.span // bounds[-1]
        self.low += step * bounds[symbol]
        self.span = step * (bounds[symbol + 1] - bounds[symbol])

    def finish(self) -> bytes:
        """A number in the span, without the zeros at its end."""
        unit = 1 << (self.span.bit_length() - 1)
        return (self.low + -self.low % unit).to_bytes(self.size, "big").rstrip(b"\0")


class Decoder:
    def __init__(self, code: bytes) -> None:
        self.unread, self.offset, self.span = iter(code), 0, 1

    def decode(self, bounds: Sequence[int]) -> int:
        """With other bounds than the encoder had, the symbols are valid but wrong."""
        while self.span < LEAST_SPAN:
            self.offset, self.span = self.offset << 8 | next(self.unread, 0), self.span << 8
        step = self.span // bounds[-1]
        symbol = bisect_right(bounds, min(self.offset // step, bounds[-1] - 1)) - 1
        self.offset -= step * bounds[symbol]
        self.span = step * (bounds[symbol + 1] - bounds[symbol])
        return symbol
