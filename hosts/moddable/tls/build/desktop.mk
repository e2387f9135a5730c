# Finds the desktop's Mbed TLS, under MBEDTLS_PREFIX if that is set. Without one the app builds, and has no https.
include $(PORTHOLE_TLS)/objects.mk

MBEDTLS_PLACES = $(or $(MBEDTLS_PREFIX),$(CONDA_PREFIX) $(HOMEBREW_PREFIX) /opt/homebrew /usr/local /usr)
MBEDTLS_HEADER := $(firstword $(wildcard $(addsuffix /include/mbedtls/ssl.h,$(MBEDTLS_PLACES))))
MBEDTLS_FOUND := $(MBEDTLS_HEADER:/include/mbedtls/ssl.h=)

ifneq ($(MBEDTLS_FOUND),)
MBEDTLS_FLAGS = -DPORTHOLE_MBEDTLS=1 -I$(MBEDTLS_FOUND)/include
MBEDTLS_LIBRARIES = -L$(MBEDTLS_FOUND)/lib -Wl,-rpath,$(MBEDTLS_FOUND)/lib -lmbedtls -lmbedx509 -lmbedcrypto
endif

$(PORTHOLE_TLS_OBJECTS): C_INCLUDES += $(MBEDTLS_FLAGS)
%/mc.so: LINK_LIBRARIES += $(MBEDTLS_LIBRARIES)

# Installing, upgrading or choosing another library changes this name, and so rebuilds what uses it.
MBEDTLS_STAMP := mbedtls-$(firstword $(shell (echo $(MBEDTLS_FOUND); cat $(MBEDTLS_HEADER) /dev/null) | cksum))
$(PORTHOLE_TLS_OBJECTS): $(PORTHOLE_TMP)$(MBEDTLS_STAMP)
$(PORTHOLE_TMP)$(MBEDTLS_STAMP):
	rm -f $(PORTHOLE_TMP)mbedtls-*
	touch $@

# For the simulator's cache of builds, and for tests.
porthole-mbedtls:
	@echo $(MBEDTLS_STAMP) $(MBEDTLS_FOUND)

.DEFAULT_GOAL :=
