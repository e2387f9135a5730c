# Read after xsnap's own makefile. The worker installs heap.c's global in place of Base64, which no chip has either.
$(TMP_DIR)/xsnap-worker.o: C_OPTIONS += -DmodInstallBase64=installHeapProbe
# heap.c stands between XS and its allocators.
$(TMP_DIR)/xsMemory.o: C_OPTIONS += $(foreach name,fxNewSlot fxNewChunk fxNewGrowableChunk fxRenewChunk,-D$(name)=$(name)Unwatched)
$(BIN_DIR)/$(NAME): $(TMP_DIR)/heap.o
LIBRARIES += $(TMP_DIR)/heap.o

# xsnap's makefile is not written for parallel jobs.
$(OBJECTS) $(TMP_DIR)/heap.o: | $(TMP_DIR) $(BIN_DIR)
