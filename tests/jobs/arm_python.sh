#!/usr/bin/env bash
# Cross-builds the Python package for 64-bit Arm, and prints the path of a command that is Python under qemu. That
# has the package and the standard library. QEMU_CPU chooses the processor.
#
#     QEMU_CPU=cortex-a53 "$(tests/jobs/arm_python.sh)" examples/training/fashion.py --steps 2
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../../scripts/common.sh"

# This status says that something is missing, and any other that the build is broken.
skipped=77
need_packages gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user
for program in aarch64-linux-gnu-gcc qemu-aarch64; do
    command -v $program >/dev/null || { say "there is no $program" && exit $skipped; }
done
prefix=$(CONDA_SUBDIR=linux-aarch64 conda_prefix python-arm python=3.12) || exit $skipped

# The test digests_arm builds the library in the same folder.
folder=$build/tests/digests/arm
mkdir -p "$folder"
printf '#!/usr/bin/env bash\nPYTHONPATH=%q exec qemu-aarch64 -L /usr/aarch64-linux-gnu %q "$@"\n' \
    "$folder/lanewise/python" "$prefix/bin/python3" >"$folder/qemu-python"
chmod +x "$folder/qemu-python"

unset CFLAGS LDFLAGS
toolchain=$root/cmake/aarch64-linux-gnu.cmake
root=$root/tests/digests/arm configure "$folder" -DCMAKE_BUILD_TYPE=Release -DCMAKE_TOOLCHAIN_FILE="$toolchain" \
    -DLANEWISE_PYTHON_PACKAGE=ON -DPython_EXECUTABLE="$folder/qemu-python" \
    -DPython_INCLUDE_DIR="$prefix/include/python3.12"
compile "$folder" lanewise_python
echo "$folder/qemu-python"
