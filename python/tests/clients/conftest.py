"""These tests need SciPy, scikit-learn, PyTorch and JAX. scripts/test-python-clients installs them."""
import os

os.environ["SCIPY_ARRAY_API"] = "1"  # read when SciPy is imported
