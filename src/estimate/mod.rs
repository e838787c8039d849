//! Numbers only: least squares, absorption, instruments, generalised models, covariances and distributions.
