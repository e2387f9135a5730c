# The SDK's binding makes these calls through portholePartition.c, which says why for each.
PORTHOLE_FILES_OBJECT := $(dir $(firstword $(MAKEFILE_LIST)))files-littlefs.c.o
$(PORTHOLE_FILES_OBJECT): C_DEFINES += -Desp_partition_find_first=portholeFindPartition -Dlfs_dir_read=portholeReadEntry
$(PORTHOLE_FILES_OBJECT): C_DEFINES += -Dlfs_mount=portholeMount -Dlfs_unmount=portholeUnmount
$(PORTHOLE_FILES_OBJECT): $(PORTHOLE_LITTLEFS)

.DEFAULT_GOAL :=
