mod kernels;
mod loops;
