/* ECDSA on P-256 with SHA-256, for signed settings. An app that checks none does not link it. */
#if PORTHOLE_MBEDTLS
#include "portholeTlsPrivate.h"

#define kEs256 PSA_ALG_ECDSA(PSA_ALG_SHA_256)
#define kDigestBytes 32

static psa_status_t hash(const PortholeTlsBytes *pieces, size_t count, uint8_t digest[kDigestBytes])
{
	psa_hash_operation_t operation = PSA_HASH_OPERATION_INIT;
	psa_status_t status = psa_hash_setup(&operation, PSA_ALG_SHA_256);
	size_t size;

	for (size_t index = 0; !status && index < count; index++)
		status = psa_hash_update(&operation, pieces[index].bytes, pieces[index].size);
	if (!status)
		status = psa_hash_finish(&operation, digest, kDigestBytes, &size);
	psa_hash_abort(&operation);
	return status;
}

int portholeTlsVerifyEs256(PortholeTlsBytes point, const PortholeTlsBytes *pieces, size_t count, PortholeTlsBytes signature)
{
	psa_key_attributes_t attributes = PSA_KEY_ATTRIBUTES_INIT;
	psa_key_id_t key;
	uint8_t digest[kDigestBytes];
	psa_status_t status;

	psa_set_key_type(&attributes, PSA_KEY_TYPE_ECC_PUBLIC_KEY(PSA_ECC_FAMILY_SECP_R1));
	psa_set_key_usage_flags(&attributes, PSA_KEY_USAGE_VERIFY_HASH);
	psa_set_key_algorithm(&attributes, kEs256);
	if ((status = psa_crypto_init()) || (status = hash(pieces, count, digest)) ||
		(status = psa_import_key(&attributes, point.bytes, point.size, &key)))
		return status;
	status = psa_verify_hash(key, kEs256, digest, sizeof(digest), signature.bytes, signature.size);
	psa_destroy_key(key);
	return status == PSA_SUCCESS ? 1 : status == PSA_ERROR_INVALID_SIGNATURE ? 0 : status;
}

#endif
