/* Complex scalars. s[0] is the real part and s[1] the imaginary part. */
#ifndef CLBLAS_COMPLEX_H_
#define CLBLAS_COMPLEX_H_

#ifdef __APPLE__
#include <OpenCL/cl.h>
#else
#include <CL/cl.h>
#endif

typedef cl_float2 FloatComplex;
typedef cl_double2 DoubleComplex;

#define CREAL(v) ((v).s[0])
#define CIMAG(v) ((v).s[1])

static __inline FloatComplex floatComplex(float re, float im) {
    FloatComplex z;
    CREAL(z) = re;
    CIMAG(z) = im;
    return z;
}

static __inline DoubleComplex doubleComplex(double re, double im) {
    DoubleComplex z;
    CREAL(z) = re;
    CIMAG(z) = im;
    return z;
}

#endif
