/**
 * Sentences that many licence files have beside a standard text, that SPDX's texts lack, and that add no terms. They are
 * from Rust's crates, FreeBSD, the Apache Software Foundation, Creative Commons, the Pallets themes and Python's history.
 */
export const USUAL_NOTICES = `
Unless you explicitly state otherwise, any contribution intentionally submitted for inclusion in the work by you, as
defined in the Apache-2.0 license, shall be dual licensed as above, without any additional terms or conditions.

This file may not be copied, modified, or distributed except according to those terms.

The views and conclusions contained in the software and documentation are those of the authors and should not be
interpreted as representing official policies, either expressed or implied, of the project.

Licensed to the Apache Software Foundation (ASF) under one or more contributor license agreements. See the NOTICE file
distributed with this work for additional information regarding copyright ownership. The ASF licenses this file to you
under the Apache License, Version 2.0 (the "License"); you may not use this file except in compliance with the License.

The text of the Creative Commons public licenses is dedicated to the public domain under the CC0 Public Domain Dedication.

We kindly ask you to use these themes in an unmodified manner only with Pallets and Pallets-related projects, not for
unrelated projects. If you like the visual style and want to use it for your own projects, please consider making some
larger changes to the themes (such as changing font faces, sizes, colors or margins).

Historically, most, but not all, Python releases have also been GPL-compatible; the table below summarizes the various
releases. All Python licenses, unlike the GPL, let you distribute a modified version without making your changes open
source. The GPL-compatible licenses make it possible to combine Python with other software that is released under the
GPL; the others don't.

According to Richard Stallman, 1.6.1 is not GPL-compatible, because its license has a choice of law clause. According to
CNRI, however, Stallman's lawyer has told CNRI's lawyer that 1.6.1 is "not incompatible" with the GPL.
`;
