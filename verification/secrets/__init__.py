"""No secret outlives its command, a zeroize or a reset, and no port shows one."""
