"""examples/log_mel.c agrees with the same steps in NumPy, in f64."""
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

import numpy as np


def mel_filters():
    mels = np.linspace(0, 15 + 27 * np.log(8000 / 1000) / np.log(6.4), 82)
    edges = np.where(mels < 15, mels * 1000 / 15, 1000 * np.exp((mels - 15) * np.log(6.4) / 27))
    hz = np.fft.rfftfreq(400, 1 / 16000)
    return np.array([np.interp(hz, edges[i:i + 3], [0, 2 / (edges[i + 2] - edges[i]), 0]) for i in range(80)])


def log_mel(samples):
    padded = np.pad(samples.astype("float64"), 200, mode="reflect")
    frames = np.array([padded[at:at + 400] for at in range(0, len(samples) + 1, 160)][:-1])
    power = np.abs(np.fft.rfft(frames * np.hanning(401)[:-1]))**2
    level = np.log10(np.maximum(power @ mel_filters().T, 1e-10))
    return (np.maximum(level, level.max() - 8) + 4) / 4


class LogMel(unittest.TestCase):
    def test_it_agrees_with_numpy(self):
        rng, time = np.random.default_rng(1), np.arange(48000) / 16000
        burst = np.where(time < 1, 0, np.sin(2 * np.pi * 440 * time**2) + 0.01 * rng.normal(size=time.size))
        for samples in rng.uniform(-1, 1, 480000), rng.normal(size=400), rng.normal(size=1639), burst, np.zeros(800):
            with self.subTest(length=len(samples)), tempfile.TemporaryDirectory() as folder:
                given, result = Path(folder, "samples"), Path(folder, "result")
                samples.astype("float32").tofile(given)
                subprocess.run([os.environ["LANEWISE_LOG_MEL"], given, result], check=True)
                got = np.fromfile(result, "float32").reshape(-1, 80)
                np.testing.assert_allclose(got, log_mel(np.fromfile(given, "float32")), 0, 1e-4)
