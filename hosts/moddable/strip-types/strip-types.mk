# mcconfig runs tsc once for each file, which takes many minutes for Porthole's. This writes all their JavaScript first,
# so that make finds it up to date. The app's own files are left to tsc, and the npm package has no TypeScript.
ifneq ($(wildcard $(dir $(PORTHOLE_STRIP_TYPES))../host.ts),)
ifneq ($(MAKECMDGOALS),clean)
$(shell node $(PORTHOLE_STRIP_TYPES:.mk=.mjs) $(firstword $(MAKEFILE_LIST)) "$$(command -v tsc)")
endif
endif
