/* The native side of regexp.ts. */
#include "portholeVersion.h"

/* No smaller than XS's private records for a capture, a name, an assertion and a quantifier, in pointers. */
#define mxScratchWords(CODE) (2 * (CODE)[1] + (CODE)[2] + 2 * (CODE)[3] + 3 * (CODE)[4])

void xs_porthole_regexp_exec(txMachine *the)
{
	txSlot *instance = (mxThis->kind == XS_REFERENCE_KIND) ? mxThis->value.reference : C_NULL;
	txSlot *regexp = instance ? instance->next : C_NULL;

	if (!regexp || regexp->kind != XS_REGEXP_KIND || regexp->value.regexp.data || !regexp->value.regexp.code) {
		fx_RegExp_prototype_exec(the);
		return;
	}
	/* Copies of slots in flash are marked, as those are, so the collector passes over them. */
	void *scratch[mxScratchWords(regexp->value.regexp.code)];
	txSlot twin[2] = {*instance, *regexp};
	twin[0].next = &twin[1];
	twin[1].value.regexp.data = (txInteger *)scratch;
	mxThis->value.reference = twin;
	fx_RegExp_prototype_exec(the);
	mxThis->value.reference = instance;
}
