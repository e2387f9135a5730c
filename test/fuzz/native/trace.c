/* In place of libFuzzer: gives a driver the cases on stdin, each after two bytes for its length, and ends a line for each. */
#include <stdint.h>
#include <stdio.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int main(void)
{
	static uint8_t data[65536];

	for (uint8_t length[2]; fread(length, 1, 2, stdin) == 2; putchar('\n'))
		LLVMFuzzerTestOneInput(data, fread(data, 1, length[0] << 8 | length[1], stdin));
	return 0;
}
