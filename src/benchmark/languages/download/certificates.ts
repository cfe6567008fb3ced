import { existsSync, readdirSync, statSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { createSecureContext, rootCertificates, type SecureContext } from 'node:tls';
import { messageOf } from '../../../dataset/text/failure.ts';
import type { ConnectionSettings } from './connection.ts';
import { IndexError } from './index-error.ts';
import { type Env, expandHome, readNamedFile, readOptionalFile, type Setting } from './setting.ts';

/** Loads the certificate authorities that the user trusts, and the user's client certificate. */
export function secureContextOf(
  { certificates, clientCertificate, clientKey }: ConnectionSettings,
  env: Env,
): SecureContext {
  const folders = (env.SSL_CERT_DIR ?? '').split(delimiter).filter(existsSync);
  const settings = [...certificates, ...folders.map((value) => ({ value, source: 'SSL_CERT_DIR' }))];
  const chosen = settings.flatMap((setting) => certificatesAt(setting, env));
  const extra = certificatesIn(env.NODE_EXTRA_CA_CERTS && readOptionalFile(env.NODE_EXTRA_CA_CERTS));
  // The variables often name the same bundle, and each certificate takes time to load.
  const all = new Set([...(chosen.length > 0 ? chosen : rootCertificates), ...extra]);
  const ca = chosen.length + extra.length > 0 ? [...all] : undefined;
  if (!clientCertificate) return createSecureContext({ ca });
  const pem = readNamedFile(clientCertificate, env);
  const key = clientKey ? readNamedFile(clientKey, env) : pem;
  try {
    return createSecureContext({ ca, cert: pem, key });
  } catch (error) {
    throw new IndexError(
      `${clientCertificate.source} names no usable client certificate (${messageOf(error)}). Give one PEM file with the certificate and its unencrypted key.`,
    );
  }
}

function certificatesAt(setting: Setting, env: Env): string[] {
  if (setting.value.includes('-----BEGIN')) return certificatesIn(setting.value);
  const path = expandHome(setting.value, env);
  if (!existsSync(path) || !statSync(path).isDirectory()) return certificatesIn(readNamedFile(setting, env));
  return readdirSync(path).flatMap((name) => certificatesIn(readOptionalFile(join(path, name))));
}

function certificatesIn(text: string | undefined): string[] {
  return text?.match(/-----BEGIN (TRUSTED )?CERTIFICATE-----[^-]+-----END (TRUSTED )?CERTIFICATE-----/g) ?? [];
}
