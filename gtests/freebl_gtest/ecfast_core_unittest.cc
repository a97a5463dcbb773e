// SPDX-License-Identifier: MPL-2.0

// The core's own interface, on the back end that freebl would use.

#include "ecfast_test.h"

namespace ecfast_test
{
namespace
{

class EcfastCoreTest : public CurveTest
{
  protected:
    Bytes
    MulBase(const Bytes &k) const
    {
        Bytes out(generator.size());
        EXPECT_EQ(ECFAST_OK, ecfast_mul_base(curve, cpu, out.data(), k.data(), Blinding()));
        return out;
    }

    Bytes
    Mul(const Bytes &k, Bytes point) const
    {
        EXPECT_EQ(ECFAST_OK,
                  ecfast_mul(curve, cpu, point.data(), k.data(), point.data(), Blinding()));
        return point;
    }

    Bytes
    Inverse(const Bytes &k) const
    {
        return Modular(mp_exptmod, k, Minus(Scalar(2)), order);
    }

    // Each way to multiply by k, against the other way with a scalar that is nothing special.
    void
    ExpectBothProducts(const Bytes &k) const
    {
        const KnownAnswer &known = answers[0];
        EXPECT_EQ(MulBase(Product(k, known.key)), Mul(k, known.public_key));
        EXPECT_EQ(Mul(Product(k, key_inverse), known.public_key), MulBase(k));
    }

    void
    SetUp() override
    {
        ASSERT_NO_FATAL_FAILURE(CurveTest::SetUp());
        key_inverse = Inverse(answers[0].key);
    }

    ecfast_status
    Sign(Bytes *signature, const Bytes &key, const Bytes &nonce, const Bytes &digest) const
    {
        return ecfast_ecdsa_sign(curve, cpu, signature->data(), key.data(), nonce.data(),
                                 digest.data(), digest.size(), Blinding());
    }

    ecfast_status
    Verify(const Bytes &signature, const Bytes &public_key, const Bytes &digest) const
    {
        return ecfast_ecdsa_verify_vartime(curve, cpu, signature.data(), public_key.data(),
                                           digest.data(), digest.size());
    }

    // Fresh for each call: no result may depend on it.
    const uint8_t *
    Blinding() const
    {
        EXPECT_EQ(SECSuccess, RNG_GenerateGlobalRandomBytes(blinding, sizeof(blinding)));
        return blinding;
    }

    Bytes key_inverse;
    const ecfast_cpu cpu = ecfast_nss_cpu();
    mutable uint8_t blinding[ECFAST_MAX_FIELD_BYTES] = {};
};

TEST_P(EcfastCoreTest, HasTheSizesAndGeneratorThatNssKnows)
{
    EXPECT_EQ(modulus.size(), ecfast_field_bytes(curve));
    EXPECT_EQ(order.size(), ecfast_order_bytes(curve));
    EXPECT_EQ(generator, MulBase(Scalar(1)));
}

TEST_P(EcfastCoreTest, GivesTheKnownAnswers)
{
    for (const KnownAnswer &known : answers) {
        EXPECT_EQ(known.public_key, MulBase(known.key));

        Bytes secret(modulus.size());
        EXPECT_EQ(ECFAST_OK, ecfast_ecdh(curve, cpu, secret.data(), known.key.data(),
                                         known.peer.data(), Blinding()));
        EXPECT_EQ(known.secret, secret);
        EXPECT_EQ(ECFAST_OK, ecfast_ecdh_cofactor(curve, cpu, secret.data(), known.key.data(),
                                                  known.peer.data(), Blinding()));
        EXPECT_EQ(known.cofactor_secret, secret);

        Bytes signature(2 * order.size());
        EXPECT_EQ(ECFAST_OK, Sign(&signature, known.key, known.nonce, known.digest));
        EXPECT_EQ(known.signature, signature);
        EXPECT_EQ(ECFAST_OK, Verify(signature, known.public_key, known.digest));
        EXPECT_EQ(ECFAST_BAD_SIGNATURE, Verify(signature, known.peer, known.digest));
        EXPECT_EQ(ECFAST_BAD_SIGNATURE,
                  Verify(FlipLastBit(signature), known.public_key, known.digest));
    }
}

// A window's last addition meets its own table entry only for scalars this close to 0 or n.
TEST_P(EcfastCoreTest, MultipliesByScalarsNearZeroAndTheOrder)
{
    for (unsigned int i = 1; i < 256; i++) {
        SCOPED_TRACE(i);
        ExpectBothProducts(Scalar(static_cast<uint8_t>(i)));
        ExpectBothProducts(Minus(Scalar(static_cast<uint8_t>(i))));
    }
}

// 2^i has one digit that is not zero; 2^i - 1 carries through every digit below it.
TEST_P(EcfastCoreTest, MultipliesByPowersOfTwo)
{
    Bytes k = Scalar(2);
    for (size_t bit = 1; bit < 8 * order.size(); bit++) {
        SCOPED_TRACE(bit);
        ExpectBothProducts(k);
        ExpectBothProducts(Sum(k, Minus(Scalar(1))));
        k = Sum(k, k);
    }
}

// Verification adds u * G and v * Q, where u is the digest over s and v is r over s.
TEST_P(EcfastCoreTest, VerificationHandlesZeroEqualAndOppositeHalves)
{
    const Bytes &nonce = answers[0].nonce;
    Bytes signature(2 * order.size());
    ASSERT_EQ(ECFAST_OK, Sign(&signature, Scalar(1), nonce, { 0 }));
    EXPECT_EQ(ECFAST_OK, Verify(signature, generator, { 0 }));

    // With a digest of 1 and a key of 1 / r, the halves are equal.
    const Bytes r = Slice(signature, 0, order.size());
    const Bytes key = Inverse(r);
    ASSERT_EQ(ECFAST_OK, Sign(&signature, key, nonce, { 1 }));
    EXPECT_EQ(ECFAST_OK, Verify(signature, MulBase(key), { 1 }));
    EXPECT_EQ(ECFAST_BAD_SIGNATURE, Verify(signature, MulBase(Minus(key)), { 1 }));
}

TEST_P(EcfastCoreTest, RefusesAScalarOutOfRangeAndWritesNothing)
{
    const KnownAnswer &known = answers[0];
    const Bytes untouched(2 * order.size() + generator.size(), 0xa5);
    Bytes out = untouched;
    for (const Bytes &bad : ScalarsOutOfRange()) {
        EXPECT_EQ(ECFAST_BAD_SCALAR, ecfast_scalar_check(curve, bad.data()));
        EXPECT_EQ(ECFAST_BAD_SCALAR,
                  ecfast_mul_base(curve, cpu, out.data(), bad.data(), Blinding()));
        EXPECT_EQ(ECFAST_BAD_SCALAR,
                  ecfast_ecdh(curve, cpu, out.data(), bad.data(), generator.data(), Blinding()));
        EXPECT_EQ(ECFAST_BAD_SCALAR, Sign(&out, bad, known.nonce, known.digest));
        EXPECT_EQ(ECFAST_RETRY, Sign(&out, known.key, bad, known.digest));

        const Bytes r = Slice(known.signature, 0, order.size());
        const Bytes s = Slice(known.signature, order.size(), order.size());
        EXPECT_EQ(ECFAST_BAD_SIGNATURE, Verify(Join(bad, s), known.public_key, known.digest));
        EXPECT_EQ(ECFAST_BAD_SIGNATURE, Verify(Join(r, bad), known.public_key, known.digest));
    }
    EXPECT_EQ(untouched, out);
}

TEST_P(EcfastCoreTest, RefusesABadPointAndWritesNothing)
{
    const KnownAnswer &known = answers[0];
    const Bytes untouched(generator.size(), 0xa5);
    Bytes out = untouched;
    for (const Bytes &bad : BadPoints()) {
        EXPECT_EQ(ECFAST_BAD_POINT, ecfast_point_check(curve, cpu, bad.data()));
        EXPECT_EQ(ECFAST_BAD_POINT,
                  ecfast_ecdh(curve, cpu, out.data(), known.key.data(), bad.data(), Blinding()));
        EXPECT_EQ(ECFAST_BAD_POINT, Verify(known.signature, bad, known.digest));
    }
    EXPECT_EQ(untouched, out);
}

INSTANTIATE_TEST_SUITE_P(Ecfast, EcfastCoreTest, ::testing::ValuesIn(kCurves), CurveTest::Name);

} // namespace
} // namespace ecfast_test
