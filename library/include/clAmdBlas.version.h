/* The version of the deprecated interface in clAmdBlas.h. It does not follow the library's. */
#ifndef CLAMDBLAS_VERSION_H_
#define CLAMDBLAS_VERSION_H_

#define clAmdBlasVersionMajor 2
#define clAmdBlasVersionMinor 10
#define clAmdBlasVersionPatch 0

#endif
