"""Close a pool whose feeder thread is slow, or stuck, and print the threads that outlive it."""

import sys
import threading
import time
from functools import partial
from multiprocessing.connection import Connection

from spacy_eventcoref.annotate.processes import Processes


def close_late(connection, close=Connection.close):
    if threading.current_thread().daemon:
        time.sleep(0.3)
    close(connection)


def hold(_):
    threading.Event().wait()


if __name__ == "__main__":
    Connection.close = close_late
    workers = Processes(1)
    workers.submit(int)()
    if sys.argv[1] == "stuck":
        for _ in range(3):
            workers.submit(partial(hold, "longer than a pipe" * 100_000))
        time.sleep(0.3)
    workers.close()
    print(*(thread.name for thread in threading.enumerate()))
