/* Interleaves the lanes of two vectors. Done once for each bit of a lane's number, that transposes a square.
 */
#pragma once

#define LW_ZIP(to, a, b, half) ((to).even = (a).half, (to).odd = (b).half)
