/* The native side of names.ts. */
#include "portholeVersion.h"

/* As on a chip: a slot, an entry in the key table, and the text in a chunk. */
static txInteger nameBytes(txString name)
{
	return 16 + 4 + 8 + (txInteger)c_strlen(name);
}

void xs_porthole_new_name_bytes(txMachine *the)
{
	txString name = fxToString(the, mxArgv(0));

	fxInteger(the, mxResult, fxFindName(the, name) ? 0 : nameBytes(name));
}

void xs_porthole_used_name_bytes(txMachine *the)
{
	txInteger bytes = 0, index;

	for (index = 0; index < the->keyIndex - the->keyOffset; index++) {
		txSlot *key = the->keyArray[index];
		if (key && (key->kind == XS_KEY_KIND))
			bytes += nameBytes(key->value.key.string);
	}
	fxInteger(the, mxResult, bytes);
}
