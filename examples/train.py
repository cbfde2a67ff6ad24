"""Fits a layer by gradient descent, and prints a hash of its weights, which is the same on every device.

    python train.py [DEVICE]
"""
import hashlib
import sys

import lanewise as lw


@lw.compile
def step(w: lw.Array, x: lw.Array, y: lw.Array) -> tuple[lw.Array, lw.Array]:
    loss, g = lw.value_and_grad(lambda w: lw.mean((lw.tanh(x @ w) - y) ** 2))(w)
    return w - 0.1 * g, loss


device = sys.argv[1] if len(sys.argv) > 1 else "cpu"
x = lw.random.normal(1, (256, 8))
y = lw.tanh(x @ lw.random.normal(2, (8, 2)) / 4)
w, x, y = (a.to_device(device) for a in (lw.zeros((8, 2), dtype=lw.float32), x, y))
for i in range(201):
    w, loss = step(w, x, y)
    if i % 50 == 0:
        print(f"step {i}: loss {loss:.3g}")
print("weights", hashlib.sha256(w.tobytes()).hexdigest()[:16])
