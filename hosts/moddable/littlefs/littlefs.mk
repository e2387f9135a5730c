PORTHOLE_LITTLEFS_TMP := $(dir $(firstword $(MAKEFILE_LIST)))

# The SDK's scan reads entries through portholePartition.c, so that a listing need not search for each file again.
$(PORTHOLE_LITTLEFS_TMP)files-littlefs.c.o: C_DEFINES += -Dlfs_dir_read=portholeReadEntry
# A search is one step, which checks the CRC of every entry before the one that it finds.
$(PORTHOLE_LITTLEFS_TMP)lfs.c.o $(PORTHOLE_LITTLEFS_TMP)lfs_util.c.o: C_FLAGS += -O2
$(patsubst %,$(PORTHOLE_LITTLEFS_TMP)%.c.o,files-littlefs lfs lfs_util): $(PORTHOLE_LITTLEFS)

.DEFAULT_GOAL :=
