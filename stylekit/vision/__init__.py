"""The attribute nets: a photo goes in, and the outfit comes out as masks and words."""

import numpy as np
from numpy.typing import NDArray

Float32s = NDArray[np.float32]
