# Read after xsnap's own makefile. Compiles all that stays the same when core/ changes, and prints how to link it.

# The worker installs heap.c's globals in place of Base64, which no chip has either.
$(TMP_DIR)/xsnap-worker.o: C_OPTIONS += -DmodInstallBase64=installGlobals
# heap.c stands between XS and its allocators.
$(TMP_DIR)/xsMemory.o: C_OPTIONS += $(foreach name,fxNewSlot fxNewChunk fxNewGrowableChunk fxRenewChunk,-D$(name)=$(name)Unwatched)

# xsnap's makefile is not written for parallel jobs.
$(OBJECTS) $(TMP_DIR)/heap.o: | $(TMP_DIR)

# Two lines: the flags for a file that includes XS's headers, and what the linker needs.
objects: $(OBJECTS) $(TMP_DIR)/heap.o
	@echo $(C_OPTIONS) >flags.txt
	@echo $(LINK_OPTIONS) $^ $(LIBRARIES) >>flags.txt
