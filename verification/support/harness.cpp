// The builder compiles a file of this name. Here the driver's own model is the whole harness.
#include "signet_model.cpp"
