# Compiles XS's interpreter for speed on RISC-V chips. Built for size, it calls memcpy for each value that it copies.

# The SDK shares XS's objects among all apps. This app's are kept apart, so that neither gets the other's.
override LIB_DIR := $(dir $(firstword $(MAKEFILE_LIST)))xs
$(LIB_DIR)/xsRun.c.o: C_FLAGS += $(if $(filter riscv,$(ESP_ARCH)),-O2)

.DEFAULT_GOAL :=
