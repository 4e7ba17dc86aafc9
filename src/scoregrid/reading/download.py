"""Fetch a results file over HTTP, within limits of size and time."""

import time
import urllib.error
import urllib.request
from http.client import HTTPException

from scoregrid.base.errors import InputError
from scoregrid.base.limits import MAX_FILE_BYTES
from scoregrid.matches.names import tidy_name

SILENCE_SECONDS = 30.0
TOTAL_SECONDS = 120.0


def download(url: str) -> bytes:
    """The body at an http or https address."""
    deadline = time.monotonic() + TOTAL_SECONDS
    too_large = InputError(f"larger than the limit of {MAX_FILE_BYTES / 1e6:g} MB")
    body = bytearray()
    try:
        request = urllib.request.Request(url, headers={"User-Agent": "scoregrid"})
        with urllib.request.urlopen(request, timeout=SILENCE_SECONDS) as response:
            if (response.length or 0) > MAX_FILE_BYTES:
                raise too_large
            while chunk := response.read1(1 << 16):
                body += chunk
                if len(body) > MAX_FILE_BYTES:
                    raise too_large
                if time.monotonic() > deadline:
                    raise TimeoutError(f"timed out after {TOTAL_SECONDS:g} seconds")
            if response.length:
                raise ConnectionError("the connection closed before the end of the file")
    except InputError:
        raise
    except (OSError, HTTPException, ValueError, AttributeError) as error:
        if isinstance(error, urllib.error.HTTPError):
            error.close()
            reason = f"the server answered {error.code} {error.reason}"
        else:
            reason = str(getattr(error, "reason", error))
        raise InputError(f"cannot be downloaded: {tidy_name(reason)[:200]}") from None
    return bytes(body)
