import * as z from 'zod';

export const text = z.string().trim().min(1, 'must not be empty');
export const day = z.iso.date('must be a date, written as 2026-08-19');
export const digest = z.string().regex(/^[\da-f]{64}$/i, 'must be a sha256: 64 hexadecimal digits');
