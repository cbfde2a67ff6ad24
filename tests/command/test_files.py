"""eval against files that NumPy writes and reads."""
import io
import itertools
import resource

import numpy as np
from harness import CommandTest

COPY = ["eval", "x", "x=in.npy", "-o", "out.npy"]


def saved(array, version=None):
    stream = io.BytesIO()
    np.lib.format.write_array(stream, array, version)
    return stream.getvalue()


class Files(CommandTest):
    def assert_copies(self, array, version=None):
        (self.folder / "in.npy").write_bytes(saved(array, version))
        self.run_command(*COPY)
        native = array.astype(array.dtype.newbyteorder("="), order="C")
        self.assertEqual((self.folder / "out.npy").read_bytes(), saved(native))

    def test_every_type_order_and_version(self):
        values = np.arange(24).reshape(2, 3, 4) * 5 % 23
        codes = "b1 i1 i2 i4 i8 u1 u2 u4 u8 f2 f4 f8 c8 c16".split()
        versions = itertools.cycle([(1, 0), (2, 0), (3, 0)])
        for code, byte_order, order in itertools.product(codes, "<>", "CF"):
            with self.subTest(code=code, byte_order=byte_order, order=order):
                self.assert_copies(values.astype(byte_order + code, order=order), next(versions))

    def test_every_kind_of_shape(self):
        for shape in [(), (0,), (3, 0, 2), (1,), (100003,), (2,) * 8]:
            with self.subTest(shape=shape):
                self.assert_copies(np.arange(int(np.prod(shape)), dtype="f4").reshape(shape))

    def test_bf16_is_a_two_byte_void(self):
        np.save(self.folder / "in.npy", np.array([0x3FC0, 0xC000], "u2").view("V2"))
        self.run_command("eval", "x * 2", *COPY[2:])
        self.assertEqual(np.load(self.folder / "out.npy").view("u2").tolist(), [0x4040, 0xC080])

    def test_pipes(self):
        done = self.run_command("eval", "-x", "x=/dev/stdin", "-o", "/dev/stdout", input=saved(np.arange(3)))
        self.assertEqual(done.stdout, saved(-np.arange(3)))

    def test_several_outputs_and_one_over_its_input(self):
        np.save(self.folder / "x.npy", np.array([8, 0.75], "f4"))
        self.run_command("eval", "x, e = frexp(x)", "x=x.npy", "-o", "x=x.npy", "-o", "e=e.npy")
        self.assertEqual(np.load(self.folder / "x.npy").tolist(), [0.5, 0.75])
        self.assertEqual(np.load(self.folder / "e.npy").tolist(), [4, 0])

    def test_an_output_keeps_its_link_and_permissions(self):
        real = self.folder / "real.npy"
        real.touch(0o640)
        (self.folder / "link.npy").symlink_to("real.npy")
        self.run_command("eval", "7", "-o", "link.npy")
        self.assertEqual((np.load(real), real.stat().st_mode & 0o777), (7, 0o640))

    def test_an_output_follows_a_link_to_a_file_that_is_not_there_yet(self):
        (self.folder / "link.npy").symlink_to("real.npy")
        self.run_command("eval", "7", "-o", "link.npy")
        self.assertEqual(np.load(self.folder / "real.npy"), 7)

    def test_no_output_is_lost_to_another(self):
        (self.folder / "link.npy").symlink_to("o.npy")
        for other in ["o.npy", "./o.npy", "link.npy"]:
            self.assert_refused(["eval", "a = 1; b = 2", "-o", "a=o.npy", "-o", f"b={other}"], "two outputs", status=2)
        self.assert_refused(["eval", "a = 1; b = 2", "-o", "a"], "write -o a=FILE", status=2)

    def test_no_other_formats_name_gets_these_bytes(self):
        (self.folder / "out.csv").write_text("old")
        for name in ["out.csv", "out.wav", "OUT.TXT", "out.npz", "out.npy.gz", "tmp.safetensors", "out=out.f32"]:
            self.assert_refused(["eval", "7", "-o", name], "writes NumPy's .npy files", status=2)
        (self.folder / "a.b").mkdir()
        for name in ["OUT.NPY", "plain", "a.b/plain", "step.0012", ".hidden", "tmp.kQ3vXw91Lp"]:
            self.run_command("eval", "7", "-o", name)
            self.assertEqual(np.load(self.folder / name), 7)

    def test_a_dash_is_standard_output(self):
        self.assertEqual(self.run_command("eval", "7", "-o", "-").stdout, saved(np.array(7)))

    def test_a_file_that_is_standard_output_keeps_what_it_has(self):
        log = self.folder / "log"
        log.write_bytes(b"hello")
        with log.open("ab") as appended:
            for path in ["-", "/dev/stdout"]:
                self.run_command("eval", "7", "-o", path, stdout=appended)
        self.assertEqual(log.read_bytes(), b"hello" + 2 * saved(np.array(7)))

    def test_a_list_may_span_lines(self):
        self.assertEqual(self.output_of("eval", "x", "x=[1,\r\n\t2]\n"), "[1.0, 2.0]")

    def test_complex_lists_literals_and_files(self):
        self.assertEqual(self.output_of("eval", "z * k", "z=[1+2j, -3j, 4]", "k=1-1j"),
                         "[3.0+1.0j, -3.0-3.0j, 4.0-4.0j]")
        np.save(self.folder / "in.npy", np.array([3 + 4j, -1j], ">c8"))
        self.run_command("eval", "x * z", "z=0.5j,2", *COPY[2:])
        self.assertEqual((self.folder / "out.npy").read_bytes(), saved(np.complex64([-2 + 1.5j, complex(0, -2)])))
        self.assert_refused(["eval", "z", "z=1+2,3j"], "is not a number", status=2)

    def test_a_complex_number_is_read_as_it_is_printed(self):
        for number in "1.0-infj", "0.0+nanj", "-inf+infj":
            self.assertEqual(self.output_of("eval", "infj", f"infj={number}"), number)
        self.assertEqual(self.output_of("eval", "z", "z=infj"), "0.0+infj")

    def test_other_types_are_refused_by_name(self):
        for dtype, name in [("c32", "complex256"), ("U3", "str"), ("O", "object"), ("M8[s]", "datetime64"),
                            ([("shape", "f4")], "structured"), ("V4", "void")]:
            np.save(self.folder / "in.npy", np.zeros(2, dtype))
            self.assert_refused(COPY, name)

    def test_a_file_cut_anywhere_is_refused(self):
        whole = saved(np.arange(2, dtype="f4"))
        (self.folder / "out.npy").write_text("old")
        for length in [1, 5, 7, 9, 60, 128, len(whole) - 1]:
            (self.folder / "in.npy").write_bytes(whole[:length])
            self.assert_refused(COPY, "in.npy is cut off")

    def test_what_is_not_an_array_is_refused(self):
        self.assert_refused(COPY, "cannot open in.npy: No such file")
        whole = saved(np.zeros((3, 1), "f4"))
        for content, cause in [
            (b"", "empty"), (b"1,2,3\n", "not a .npy file"), (b"PK\3\4....", ".npz"),
            (whole.replace(b"\1\0", b"\4\0", 1), "version 4.0"),
            (whole.replace(b"(3, 1)", b"(-3,1)"), "no valid 'shape'"),
            (whole.replace(b"(3, 1), }" + b" " * 12, b"(9999999999999, 1), }"), "cut off"),
            (whole.replace(b"(3, 1), }" + b" " * 18, b"(9999999999, 9999999999), }"), "overflows"),
            (saved(np.zeros((1,) * 9)), "more axes"),
        ]:
            (self.folder / "in.npy").write_bytes(content)
            self.assert_refused(COPY, cause)

    def test_outputs_are_written_whole_or_not_at_all(self):
        np.save(self.folder / "in.npy", np.zeros(9999))
        (self.folder / "out.npy").write_text("old")
        self.assert_refused(["eval", "a = x; b = x", "x=in.npy", "-o", "a=out.npy", "-o", "b=no/b.npy"], "no/b.npy")
        self.assert_refused(COPY, "File too large",
                            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096)))
