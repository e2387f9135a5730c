# mcconfig writes each key of a manifest's `build` at the top of its makefile, which is how these files are included.
# Its own variables are not set yet. Flags are given to our targets alone, so they meet no other manifest's.

PORTHOLE_TMP := $(dir $(firstword $(MAKEFILE_LIST)))
PORTHOLE_TLS_CORE = $(patsubst %,$(PORTHOLE_TMP)portholeTls%.c.o,Chain Directory Keys Memory Message Names Roots Signature) $(PORTHOLE_TMP)portholeTls.c.o
PORTHOLE_TLS_OBJECTS = $(PORTHOLE_TLS_CORE) $(patsubst %,$(PORTHOLE_TMP)portholeTls%.c.o,Engine Sources) $(PORTHOLE_TMP)portholeEs256.c.o
