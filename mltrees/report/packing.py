"""Data in the format in which the page carries it."""

import base64
import json
import math
import zlib

from mltrees._util.arrays import Floats


def pack(value: object) -> str:
    """JSON, deflated, in base 64. Besides being small, this can hold no `</script>`.

    >>> json.loads(zlib.decompress(base64.b64decode(pack(["</script>"]))))
    ['</script>']
    """
    text = json.dumps(value, separators=(",", ":"), allow_nan=False)
    return base64.b64encode(zlib.compress(text.encode())).decode()


def with_nulls(numbers: Floats) -> list[float | None]:
    """The numbers with None for NaN and infinity, which JSON lacks."""
    return [number if math.isfinite(number) else None for number in numbers.tolist()]
