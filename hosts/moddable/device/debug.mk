# The debugger and its line numbers take 160 KB. So that the image still fits its partition, a -d build leaves out the
# East Asian charsets, and has a smaller and slower Mbed TLS.
ifeq ($(DEBUG),1)
%/mc.resources.c: DATA = $(filter-out %/east-asian-charsets.bin,$(filter $(DATA_DIR)/%,$^))
PORTHOLE_SDKCONFIG += $(dir $(PORTHOLE_DEBUG))sdkconfig.debug
endif
