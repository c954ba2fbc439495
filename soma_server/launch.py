"""Where the `soma` program starts."""

import atexit
import gc


def launch() -> None:
    # Importing leaves no garbage, yet a short command would spend a fifth of its time in the
    # collector.
    gc.disable()
    from soma_server.cli import main

    gc.freeze()
    gc.enable()
    atexit.register(gc.freeze)
    main()
