# Runs trim-bytecode.mjs on what XS's linker wrote, before that is compiled.
PORTHOLE_LINKED := $(dir $(firstword $(MAKEFILE_LIST)))mc.xs.c
PORTHOLE_TRIMMER := $(dir $(PORTHOLE_TRIM_BYTECODE))trim-bytecode.mjs

$(PORTHOLE_LINKED): $(PORTHOLE_TRIMMER)
$(PORTHOLE_LINKED).o: $(PORTHOLE_LINKED).trimmed
$(PORTHOLE_LINKED).trimmed: $(PORTHOLE_LINKED)
	node $(PORTHOLE_TRIMMER) $< $(MODDABLE)/xs/sources/xsCommon.h
	touch $@

.DEFAULT_GOAL :=
