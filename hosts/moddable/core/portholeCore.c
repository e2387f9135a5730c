/* What the core asks of its host, on XS. Nothing here allocates in XS's heap, so nothing moves during a call. */
#include "xsAll.h"
#include "../../../core/base/export.h"

/* In xsmc.c, whose header cannot be included with xsAll.h. */
extern txInteger _xsmcGetBuffer(txMachine *the, txSlot *slot, void **data, txUnsigned *count, txBoolean writable);

static txSlot *argument(txMachine *the, int32_t index)
{
	if (index >= mxArgc)
		mxTypeError("the core needs more arguments");
	return mxArgv(index);
}

static Buffer toBuffer(txMachine *the, txSlot *slot, bool isChanged)
{
	void *bytes = "";
	txUnsigned length = 0;

	if (isChanged || slot->kind != XS_UNDEFINED_KIND)
		_xsmcGetBuffer(the, slot, &bytes, &length, isChanged);
	return (Buffer){bytes, (int32_t)length};
}

Buffer hostBytes(HostCall *call, int32_t index, bool isChanged)
{
	txMachine *the = (txMachine *)call;

	return toBuffer(the, argument(the, index), isChanged);
}

Buffer hostStretch(HostCall *call, int32_t index, int32_t count, bool isChanged)
{
	txMachine *the = (txMachine *)call;
	Buffer whole = hostBytes(call, index, isChanged);
	int32_t from = hostInteger(call, index + 1);

	if (!isWithin(from, count, whole.length))
		mxRangeError("the stretch lies outside its bytes");
	return (Buffer){whole.bytes + from, count};
}

Buffers hostBuffers(HostCall *call, int32_t index, Buffer *items, int32_t capacity)
{
	txMachine *the = (txMachine *)call;
	txSlot *list = argument(the, index);
	txSlot *array = list->kind == XS_REFERENCE_KIND ? list->value.reference->next : C_NULL;

	if (!array || array->kind != XS_ARRAY_KIND)
		mxTypeError("the core needs an array");
	txIndex count = array->value.array.length;

	if (count > (txIndex)capacity || count != fxGetIndexSize(the, array))
		mxRangeError("the array is too long, or has holes");
	for (txIndex at = 0; at < count; at++)
		items[at] = toBuffer(the, array->value.array.address + at, true);
	return (Buffers){items, (int32_t)count};
}

const char *hostText(HostCall *call, int32_t index)
{
	txMachine *the = (txMachine *)call;
	txSlot *slot = argument(the, index);

	if (slot->kind != XS_STRING_KIND && slot->kind != XS_STRING_X_KIND)
		mxTypeError("the core needs a string");
	return slot->value.string;
}

int32_t hostInteger(HostCall *call, int32_t index)
{
	txMachine *the = (txMachine *)call;
	txSlot *slot = argument(the, index);

	if (slot->kind == XS_INTEGER_KIND)
		return slot->value.integer;
	if (slot->kind != XS_NUMBER_KIND && slot->kind != XS_BOOLEAN_KIND)
		mxTypeError("the core needs a number");
	return fxToInteger(the, slot);
}

void hostReturn(HostCall *call, int32_t result)
{
	txMachine *the = (txMachine *)call;

	mxResult->kind = XS_INTEGER_KIND;
	mxResult->value.integer = result;
}

/* Without a machine, XS's conversions take their few scratch bytes from malloc. */

int32_t hostFormatNumber(double value, char *text)
{
	return (int32_t)c_strlen(fxNumberToString(C_NULL, value, text, HOST_NUMBER_BYTES, 0, 0));
}

double hostParseNumber(const char *text)
{
	return fxStringToNumber(C_NULL, (txString)text, 1);
}
