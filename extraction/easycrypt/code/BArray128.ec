from Jasmin require import JByte_array.

clone include ByteArray with op size <= 128.
