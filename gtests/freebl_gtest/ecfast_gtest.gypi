# SPDX-License-Identifier: MPL-2.0
{
  'sources': [
    'ecfast_core_unittest.cc',
    'ecfast_freebl_unittest.cc',
  ],
  'dependencies': [
    '<(DEPTH)/lib/freebl/ecl/ecfast/nss/ecfast.gyp:ecfast',
  ],
}
