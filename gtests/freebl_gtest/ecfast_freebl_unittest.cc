// SPDX-License-Identifier: MPL-2.0

// freebl's interface: the lengths that it takes, and its error codes.

#include <set>

#include "ecfast_test.h"

#include "prerror.h"
#include "secerr.h"

extern "C" {
#include "blapii.h"
#include "mp_gf2m.h"
}

namespace ecfast_test
{
namespace
{

using ecfast_test::Fails;

// Later releases fold the error that names a fault into the one that names the operation.
Outcome
Fails(PRErrorCode with_ecgroup, PRErrorCode later)
{
#ifdef ECFAST_NSS_ECGROUP
    const bool ecgroup = true;
#else
    const bool ecgroup = false;
#endif
    return Fails(ecgroup ? with_ecgroup : later);
}

Bytes
Uncompressed(const Bytes &point)
{
    return Join({ EC_POINT_FORM_UNCOMPRESSED }, point);
}

// Arithmetic in a binary field, in the form of mp_addmod and mp_mulmod.
mp_err
PolynomialSum(const mp_int *a, const mp_int *b, const mp_int * /* modulus */, mp_int *sum)
{
    return mp_badd(a, b, sum);
}

mp_err
PolynomialProduct(const mp_int *a, const mp_int *b, const mp_int *modulus, mp_int *product)
{
    unsigned int exponents[5] = {};
    mp_bpoly2arr(modulus, exponents, 5);
    return mp_bmulmod(a, b, exponents, product);
}

class EcfastFreeblTest : public CurveTest
{
  protected:
    Outcome
    Derive(const Bytes &key, const Bytes &encoded_peer, PRBool with_cofactor = PR_FALSE)
    {
        SECItem scalar = Item(key);
        SECItem point = Item(encoded_peer);
        const ScopedSECItem out(SECITEM_AllocItem(nullptr, nullptr, 0));
        return Observed(ECDH_Derive(&point, &params, &scalar, with_cofactor, out.get()), *out);
    }

    Outcome
    Sign(const Bytes &key, const Bytes &nonce, const Bytes &digest)
    {
        ECPrivateKey signer = { params, {}, Item(key), {} };
        const SECItem hash = Item(digest);
        SECItem out = Item(Bytes(3 * order.size()));
        return Observed(ECDSA_SignDigestWithSeed(&signer, &out, &hash, Item(nonce).data,
                                                 static_cast<int>(nonce.size())),
                        out);
    }

    Outcome
    Verify(const Bytes &encoded_key, const Bytes &signature, const Bytes &digest)
    {
        ECPublicKey verifier = { params, Item(encoded_key) };
        const SECItem pair = Item(signature);
        const SECItem hash = Item(digest);
        return Observed(ECDSA_VerifyDigest(&verifier, &pair, &hash));
    }
};

TEST_P(EcfastFreeblTest, UsesTheBackEndThatFreeblsCpuFlagsAllow)
{
    const std::string backend = FREEBL_ECBackend(params.name);
#ifdef NSS_X64
    if (avx_support() && avx2_support() && (IsBinary() ? clmul_support() : adx_support())) {
        const bool wide = (ecfast_nss_cpu() & ECFAST_CPU_VPCLMUL) != 0;
        const char *binary = wide ? "x86_64-vpclmul" : "x86_64-clmul";
        ecfast_cpu scalar = ecfast_nss_cpu();
        EXPECT_EQ(ECFAST_OK, ecfast_limit_cpu(&scalar, "no-lanes"));
        EXPECT_STREQ(IsBinary() ? binary : "x86_64-adx", ecfast_backend_name(curve, scalar));
        EXPECT_EQ(ecfast_backend_name(curve, ecfast_nss_cpu()), backend);
        return;
    }
#elif defined(__aarch64__)
    if (arm_neon_support() && (!IsBinary() || arm_pmull_support())) {
        const ecfast_cpu scalar = ecfast_nss_cpu() & ~ECFAST_CPU_NARROW;
        EXPECT_STREQ(IsBinary() ? "aarch64-pmull" : "aarch64", ecfast_backend_name(curve, scalar));
        EXPECT_EQ(ecfast_backend_name(curve, ecfast_nss_cpu()), backend);
        return;
    }
#endif
    EXPECT_EQ(0U, backend.find("portable"));
}

TEST(EcfastFreeblOtherCurves, HaveNoBackEnd)
{
#ifndef ECFAST_NSS_25519
    EXPECT_EQ(nullptr, FREEBL_ECBackend(ECCurve25519));
#endif
    EXPECT_EQ(nullptr, FREEBL_ECBackend(ECCurve_noName));
}

TEST_P(EcfastFreeblTest, GivesTheKnownAnswers)
{
    for (const KnownAnswer &known : answers) {
        EXPECT_EQ(Gives(Uncompressed(known.public_key)), PublicKey(known.key));
        EXPECT_EQ(Gives(known.secret), Derive(known.key, Uncompressed(known.peer)));
        EXPECT_EQ(Gives(known.cofactor_secret),
                  Derive(known.key, Uncompressed(known.peer), PR_TRUE));
        EXPECT_EQ(Gives(known.signature), Sign(known.key, known.nonce, known.digest));
        EXPECT_EQ(Gives({}), Verify(Uncompressed(known.public_key), known.signature, known.digest));
    }
}

#ifndef NSS_ECFAST_ONLY

TEST_P(EcfastFreeblTest, AgreesWithNssOwnCodeWhereThatHasTheCurve)
{
    const KnownAnswer &known = answers[0];
    const auto run = [&] {
        std::vector<Outcome> outcomes;
        Bytes key = Minus(Scalar(1));
        Bytes nonce = known.nonce;
        for (size_t length = 1; length < 80; length += 5) {
            const Bytes digest(length, nonce.back());
            const Bytes point = PublicKey(key).second;
            const Bytes signature = Sign(key, nonce, digest).second;
            outcomes.insert(outcomes.end(),
                            { Gives(point), Gives(signature), Derive(nonce, point),
                              Derive(nonce, FlipLastBit(point)), Verify(point, signature, digest),
                              Verify(point, FlipLastBit(signature), digest) });
            key = Sum(Product(key, nonce), known.key);
            nonce = Product(nonce, nonce);
        }
        return outcomes;
    };
    ASSERT_NE(nullptr, FREEBL_ECBackend(params.name));
    const std::vector<Outcome> ours = run();

    const NssOwnCode switched_off;
    ASSERT_EQ(nullptr, FREEBL_ECBackend(params.name));
    if (params.name == ECCurve_NIST_P256 || params.name == ECCurve_NIST_P384 ||
        params.name == ECCurve_NIST_P521) {
        EXPECT_EQ(ours, run());
    } else {
        const Bytes oid = FromItem(params.curveOID);
        const SECItem der =
            Item(Join({ SEC_ASN1_OBJECT_ID, static_cast<uint8_t>(oid.size()) }, oid));
        EXPECT_EQ(Fails(SEC_ERROR_UNSUPPORTED_ELLIPTIC_CURVE),
                  Observed(EC_FillParams(arena.get(), &der, &params)));
    }
}

#endif

TEST_P(EcfastFreeblTest, FreshKeysAgreeAndSign)
{
    const KnownAnswer &other = answers[0];
    ECPrivateKey *fresh = nullptr;
    ASSERT_EQ(SECSuccess, EC_NewKey(&params, &fresh));
    const ScopedPLArenaPool owner(fresh->ecParams.arena);
    const Bytes public_key = FromItem(fresh->publicValue);

    const Outcome secret = Derive(other.key, public_key);
    EXPECT_EQ(modulus.size(), secret.second.size());
    EXPECT_EQ(secret, Derive(FromItem(fresh->privateValue), Uncompressed(other.public_key)));

    const SECItem digest = Item(other.digest);
    SECItem signature = Item(other.signature);
    ASSERT_EQ(SECSuccess, ECDSA_SignDigest(fresh, &signature, &digest));
    EXPECT_EQ(Gives({}), Verify(public_key, FromItem(signature), other.digest));
}

// A mask that is too narrow would still give valid keys, and nonces that leak the key.
TEST_P(EcfastFreeblTest, FreshKeysReachBothHalvesOfTheirRange)
{
    std::set<bool> halves;
    for (int i = 0; i < 64; i++) {
        ECPrivateKey *fresh = nullptr;
        ASSERT_EQ(SECSuccess, EC_NewKey(&params, &fresh));
        const ScopedPLArenaPool owner(fresh->ecParams.arena);
        const Bytes key = FromItem(fresh->privateValue);
        ASSERT_EQ(order.size(), key.size());
        ASSERT_EQ(1 + generator.size(), fresh->publicValue.len);
        halves.insert(key < Minus(key));
    }
    EXPECT_EQ(2U, halves.size());
}

TEST_P(EcfastFreeblTest, ItsParametersDescribeACurveThroughTheBasePoint)
{
    const auto plus = [&](const Bytes &u, const Bytes &v) {
        return Modular(IsBinary() ? PolynomialSum : mp_addmod, u, v, modulus);
    };
    const auto times = [&](const Bytes &u, const Bytes &v) {
        return Modular(IsBinary() ? PolynomialProduct : mp_mulmod, u, v, modulus);
    };
    const Bytes x = Slice(generator, 0, modulus.size());
    const Bytes y = Slice(generator, modulus.size(), modulus.size());
    const Bytes a = FromItem(params.curve.a);
    const Bytes b = FromItem(params.curve.b);
    if (IsBinary()) {
        EXPECT_EQ(times(y, plus(y, x)), plus(times(times(x, x), plus(x, a)), b));
    } else {
        EXPECT_EQ(times(y, y), plus(times(x, plus(times(x, x), a)), b));
    }
    EXPECT_EQ(modulus.size(), static_cast<size_t>(params.fieldID.size + 7) / 8);
}

// The product of this key and the cofactor does not fit the order's width on every curve.
TEST_P(EcfastFreeblTest, TheLargestKeyGivesTheCofactorsMultiple)
{
    const Bytes peer = Uncompressed(answers[0].peer);
    const Outcome secret = Derive(Minus(Scalar(1)), peer, PR_TRUE);
    EXPECT_EQ(0, secret.first);
    EXPECT_EQ(Derive({ static_cast<uint8_t>(params.cofactor) }, peer), secret);
}

TEST_P(EcfastFreeblTest, TakesATrimmedKeyOrOneWithASignByte)
{
    const KnownAnswer &known = answers[0];
    const Bytes peer = Uncompressed(known.peer);
    EXPECT_EQ(Gives(Slice(known.peer, 0, modulus.size())), Derive({ 1 }, peer));
    EXPECT_EQ(Gives(known.secret), Derive(Join({ 0 }, known.key), peer));
    EXPECT_EQ(Gives(known.signature), Sign(Join({ 0 }, known.key), known.nonce, known.digest));

    const Outcome trimmed = Sign({ 1 }, known.nonce, known.digest);
    EXPECT_EQ(Gives({}), Verify(Uncompressed(generator), trimmed.second, known.digest));
}

TEST_P(EcfastFreeblTest, PadsAShortNonce)
{
    const KnownAnswer &known = answers[0];
    const Outcome with_one = Sign(known.key, { 1 }, known.digest);
    ASSERT_EQ(0, with_one.first);
    const Bytes r = Sum(Slice(generator, 0, modulus.size()), Scalar(0));
    EXPECT_EQ(r, Slice(with_one.second, 0, order.size()));
}

#ifdef ECFAST_NSS_ECGROUP

TEST_P(EcfastFreeblTest, ReducesAKeyOfAnyLength)
{
    const KnownAnswer &known = answers[0];
    for (const Bytes &multiple : { order, Join(order, order), Join(order, Bytes(200)) }) {
        const Bytes key = Join(multiple, known.key);
        EXPECT_EQ(Gives(known.secret), Derive(key, Uncompressed(known.peer)));
        EXPECT_EQ(Gives(known.signature), Sign(key, known.nonce, known.digest));
        EXPECT_NE(0, Derive(multiple, Uncompressed(known.peer)).first);
    }
    const Bytes largest(order.size(), 0xff);
    EXPECT_EQ(0, PublicKey(largest).first);
    EXPECT_EQ(PublicKey(Sum(largest, Scalar(0))), PublicKey(largest));
}

TEST_P(EcfastFreeblTest, JudgesANonceByItsValue)
{
    const KnownAnswer &known = answers[0];
    EXPECT_EQ(Gives(known.signature), Sign(known.key, Join(Bytes(9), known.nonce), known.digest));
    std::vector<Bytes> nonces = ScalarsOutOfRange();
    nonces.push_back(Join({ 1, 0 }, known.nonce));
    for (const Bytes &bad : nonces) {
        EXPECT_EQ(Fails(SEC_ERROR_NEED_RANDOM), Sign(known.key, bad, known.digest));
    }
}

#else

TEST_P(EcfastFreeblTest, CutsALongNonce)
{
    const KnownAnswer &known = answers[0];
    EXPECT_EQ(Gives(known.signature), Sign(known.key, Join(known.nonce, { 7, 7 }), known.digest));
}

TEST_P(EcfastFreeblTest, RefusesBadKeysAndNonces)
{
    const KnownAnswer &known = answers[0];
    std::vector<Bytes> keys = ScalarsOutOfRange();
    for (const Bytes &bad : keys) {
        EXPECT_EQ(Fails(SEC_ERROR_BAD_KEY), PublicKey(bad));
        EXPECT_EQ(Fails(SEC_ERROR_INVALID_ARGS), Sign(known.key, bad, known.digest));
    }
    keys.push_back(Join({ 1 }, known.key));
    keys.push_back(Join({ 0, 0 }, known.key));
    for (const Bytes &bad : keys) {
        EXPECT_EQ(Fails(SEC_ERROR_BAD_KEY), Derive(bad, Uncompressed(known.peer)));
        EXPECT_EQ(Fails(SEC_ERROR_INVALID_ARGS), Sign(bad, known.nonce, known.digest));
    }
    EXPECT_EQ(Fails(SEC_ERROR_INVALID_ARGS), Sign(known.key, known.nonce, {}));
}

#endif

TEST_P(EcfastFreeblTest, RefusesBadPoints)
{
    const KnownAnswer &known = answers[0];
    std::vector<Bytes> encodings = { known.public_key,
                                     { 0 },
                                     Join({ 2 }, Slice(known.public_key, 0, modulus.size())),
                                     Join({ 6 }, known.public_key),
                                     Join({ 7 }, known.public_key),
                                     Join(Uncompressed(known.public_key), { 0 }) };
    for (const Bytes &point : BadPoints()) {
        encodings.push_back(Uncompressed(point));
    }
    for (const Bytes &bad : encodings) {
        SECItem item = Item(bad);
        const bool prefixed = bad[0] == EC_POINT_FORM_UNCOMPRESSED;
        const bool whole = prefixed && bad.size() == 1 + generator.size();
        const PRErrorCode form = SEC_ERROR_UNSUPPORTED_EC_POINT_FORM;
        EXPECT_EQ(Fails(prefixed ? SEC_ERROR_BAD_KEY : form, SEC_ERROR_BAD_KEY),
                  Observed(EC_ValidatePublicKey(&params, &item)));
        EXPECT_EQ(Fails(SEC_ERROR_BAD_KEY), Derive(known.key, bad));
        EXPECT_EQ(Fails(SEC_ERROR_BAD_KEY), Derive(known.key, bad, PR_TRUE));
        EXPECT_EQ(Fails(whole ? SEC_ERROR_BAD_SIGNATURE : form, SEC_ERROR_BAD_SIGNATURE),
                  Verify(bad, known.signature, known.digest));
    }
}

TEST_P(EcfastFreeblTest, TakesAHighSAndRefusesBadSignatures)
{
    const KnownAnswer &known = answers[0];
    const Bytes key = Uncompressed(known.public_key);
    const Bytes r = Slice(known.signature, 0, order.size());
    const Bytes s = Slice(known.signature, order.size(), order.size());
    EXPECT_EQ(Gives({}), Verify(key, Join(r, Minus(s)), known.digest));

    for (const Bytes &bad : { Join(s, r), Slice(known.signature, 0, known.signature.size() - 2) }) {
        EXPECT_EQ(Fails(SEC_ERROR_BAD_SIGNATURE), Verify(key, bad, known.digest));
    }
    for (const Bytes &bad :
         { Bytes(), Join(known.signature, { 0 }), Join(Join({ 0 }, r), Join({ 0 }, s)) }) {
        EXPECT_EQ(Fails(SEC_ERROR_INPUT_LEN, SEC_ERROR_BAD_SIGNATURE),
                  Verify(key, bad, known.digest));
    }
    EXPECT_EQ(Fails(SEC_ERROR_INVALID_ARGS, SEC_ERROR_BAD_SIGNATURE),
              Verify(key, known.signature, {}));
}

INSTANTIATE_TEST_SUITE_P(Ecfast, EcfastFreeblTest, ::testing::ValuesIn(kCurves), CurveTest::Name);

} // namespace
} // namespace ecfast_test
