"""Where the `soma` program starts."""

import atexit
import gc


def launch() -> None:
    # Modules leave no garbage, and a short command would spend a fifth of its time looking for it.
    gc.disable()
    from soma_server.cli import main

    gc.freeze()
    gc.enable()
    atexit.register(gc.freeze)
    main()
