"""An event need not retain its queue, so a call may flush that queue only while the command is pending."""

import os
import subprocess
import sys

SCRIPT = """
import ctypes, os
import numpy as np, pyopencl as cl, pyopencl.array as cla, clblas

get_flush_count = ctypes.CDLL(os.environ["OPENCL_INTERPOSER"]).getFlushCount
context = cl.Context(cl.get_platforms()[0].get_devices()[:1])
x = cla.to_device(cl.CommandQueue(context), np.ones(4, np.float32))

def count_flushes_in_scal():
    count_before = get_flush_count()
    clblas.scal(x, alpha=3)
    return get_flush_count() - count_before

clblas.scal(x, alpha=2, queue=cl.CommandQueue(context)).wait()
print("released queue:", count_flushes_in_scal())
x.finish()

other_queue, user_event = cl.CommandQueue(context), cl.UserEvent(context)
clblas.scal(x, alpha=2, queue=other_queue, wait_for=[user_event])
print("pending command:", count_flushes_in_scal())
user_event.set_status(cl.command_execution_status.COMPLETE)
print("result:", x.get()[0])
"""


def test_only_a_queue_with_a_pending_command_is_flushed():
    environment = os.environ | {"LD_PRELOAD": os.environ["OPENCL_INTERPOSER"], "CLBLAS_TRACE": ""}
    output = subprocess.check_output([sys.executable, "-c", SCRIPT], env=environment, text=True, timeout=120)
    assert output.splitlines() == ["released queue: 0", "pending command: 1", "result: 36.0"]
