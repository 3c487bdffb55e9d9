/*
 * Usage: srtp-filter protect|unprotect KEY_IN_HEX
 * Passes each packet on its input through libsrtp2. A packet follows its length, in two big-endian
 * bytes. One that is refused comes out empty.
 */
#include <srtp2/srtp.h>
#include <stdio.h>
#include <string.h>

int main(int argc, char **argv) {
  unsigned char key[30];
  if (argc != 3 || strlen(argv[2]) != 2 * sizeof key) return 2;
  for (size_t i = 0; i < sizeof key; i++) sscanf(argv[2] + 2 * i, "%2hhx", &key[i]);
  int protects = strcmp(argv[1], "protect") == 0;

  srtp_policy_t policy = {0};
  srtp_crypto_policy_set_rtp_default(&policy.rtp); /* AES_CM_128_HMAC_SHA1_80 */
  srtp_crypto_policy_set_rtcp_default(&policy.rtcp);
  policy.ssrc.type = protects ? ssrc_any_outbound : ssrc_any_inbound;
  policy.key = key;
  srtp_t session;
  if (srtp_init() != srtp_err_status_ok || srtp_create(&session, &policy) != srtp_err_status_ok) return 1;

  static _Alignas(4) unsigned char packet[65536 + SRTP_MAX_TRAILER_LEN];
  for (int high; (high = getchar()) != EOF;) {
    int length = high << 8 | getchar();
    if (fread(packet, 1, length, stdin) != (size_t) length) return 1;
    if ((protects ? srtp_protect : srtp_unprotect)(session, packet, &length) != srtp_err_status_ok) length = 0;
    putchar(length >> 8);
    putchar(length);
    fwrite(packet, 1, length, stdout);
  }
  return 0;
}
