"""Plumbing that every stage shares: files, errors, threads and kernels."""
