# Configures ESP-IDF's Mbed TLS, and compiles the binding to match it.
include $(PORTHOLE_TLS)/objects.mk

# An app has one SDKCONFIGPATH, and half of the SDK's boards use it, so a library cannot. ESP-IDF takes a list of
# files instead, in which the later win. sdkconfig.mc is the SDK's, the board's and the app's settings, merged.
PORTHOLE_SETTINGS = $(PORTHOLE_TLS)/sdkconfig.defaults $(PORTHOLE_SDKCONFIG) $(PORTHOLE_TLS)/sdkconfig.required
%/sdkconfig.h: SDKCONFIG_FILE = '$(PORTHOLE_TLS)/sdkconfig.defaults;$(CONFIGDIR)/sdkconfig.mc;$(subst $() ,;,$(PORTHOLE_SDKCONFIG));$(PORTHOLE_TLS)/sdkconfig.required'

# The device's manifest may name its files after this one has been read.
.SECONDEXPANSION:
$(wildcard $(PORTHOLE_TMP)xsProj-*/build/config/sdkconfig.h): $$(PORTHOLE_SETTINGS)

# The layout of the library's structures depends on its flags and headers, so these are taken from its own build.
MBEDTLS_FLAGS = $(shell python $(PORTHOLE_TLS)/mbedtls-flags.py $(BLD_DIR)/compile_commands.json)
$(PORTHOLE_TLS_CORE): C_INCLUDES = $(MBEDTLS_FLAGS)
$(PORTHOLE_TLS_CORE): C_FLAGS += -UBOOTLOADER_BUILD -Werror=implicit-function-declaration
$(PORTHOLE_TLS_OBJECTS): C_DEFINES += -DPORTHOLE_MBEDTLS=1

.DEFAULT_GOAL :=
