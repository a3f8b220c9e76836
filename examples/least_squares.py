"""Fits a line to points by the normal equations, on slices and transposed views of one device array."""

import numpy as np
import pyopencl as cl
import pyopencl.array as cla

import clblas

queue = cl.CommandQueue(cl.create_some_context(interactive=False))

t = np.linspace(0, 1, 101, dtype=np.float32)
table = cla.to_device(queue, np.column_stack([np.ones_like(t), t, 2 + 3 * t]))
a, y = table[:, :2], table[:, 2]

gram, fit = cla.zeros(queue, (2, 2), np.float32), cla.zeros(queue, 2, np.float32)
clblas.syrk(a.T, gram, lower=True)
clblas.gemv(a.T, y, fit)

factor = cla.to_device(queue, np.linalg.cholesky(gram.get()))
clblas.trsv(factor, fit, lower=True)
clblas.trsv(factor.T, fit)
print("y = {:.2f} + {:.2f} t".format(*fit.get()))
