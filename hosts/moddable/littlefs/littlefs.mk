# The SDK's scan reads entries through portholePartition.c, so that a listing need not search for each file again.
PORTHOLE_SCAN_OBJECT := $(dir $(firstword $(MAKEFILE_LIST)))files-littlefs.c.o
$(PORTHOLE_SCAN_OBJECT): C_DEFINES += -Dlfs_dir_read=portholeReadEntry
$(PORTHOLE_SCAN_OBJECT): $(PORTHOLE_LITTLEFS)

.DEFAULT_GOAL :=
