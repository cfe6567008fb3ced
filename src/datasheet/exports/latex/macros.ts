import { FIND_MACROS } from './find-macros.ts';

/** The commands that an author writes, and their errors. */
const AUTHOR_MACROS = String.raw`
\NewExpandableDocumentCommand \dsnumber { O{auto} m } { \__ds_use:Nnn \__ds_number:nnnnn {#1} {#2} }
\NewExpandableDocumentCommand \dspercent { O{0} m } { \__ds_use:Nnn \__ds_percent:nnnnn {#1} {#2} }
\NewDocumentCommand \dstable { O{0} m } { \__ds_use:Nnn \__ds_table:nnnnn {#1} {#2} }

% Calls #1 with a figure's kind, its content, its percentages, the digits #2 and its name #3.
\cs_new:Npn \__ds_use:Nnn #1#2#3
  {
    \str_case:nnTF {#2} { {auto} { } {0} { } {1} { } {2} { } {3} { } }
      { \exp_args:Nee \__ds_use:nnNn { \exp_args:Ne \__ds_find:n { \tl_trim_spaces:n {#3} } } { \tl_to_str:n {#3} } #1 {#2} }
      { \exp_args:Ne \__ds_error:nn { \tl_to_str:n {#3} } { takes~0,~1,~2~or~3~digits } }
  }
\cs_new:Npn \__ds_use:nnNn #1#2#3#4
  {
    \tl_if_empty:nTF {#1}
      {
        \__ds_error:nn {#2}
          { is~misspelt,~or~is~not~in~this~corpus.~Run~'datasheet~figures'~to~see~the~names \g__ds_limit_tl }
      }
      { \exp_last_unbraced:Nv #3 { ds #1 } {#4} {#2} }
  }
\cs_new:Npn \__ds_number:nnnnn #1#2#3#4#5
  {
    \str_case:nnF {#1}
      {
        {count} { #2 \str_case:nn {#4} { {1} {.0} {2} {.00} {3} {.000} } }
        {decimal} { \__ds_pick:nn {#2} {#4} }
        {string} { \DStext {#2} }
        {rows} { \__ds_error:nn {#5} { is~rows.~Name~one,~add~.length,~or~use~\iow_char:N \\dstable } }
        {group} { \__ds_error:nn {#5} { is~several~figures.~Add~a~dot~and~the~name~of~one } }
        {toolong} { \__ds_error:nn {#5} { is~too~long~to~print } }
      }
      { \__ds_null:n {#5} }
  }
\cs_new:Npn \__ds_percent:nnnnn #1#2#3#4#5
  {
    \tl_if_empty:nTF {#3}
      { \__ds_refuse:nnn {#1} {#5} { is~not~a~share.~Name~a~row,~such~as~byLicense.MIT,~or~use~\iow_char:N \\dsnumber } }
      { \__ds_pick:nn {#3} {#4} }
  }
\cs_new_protected:Npn \__ds_table:nnnnn #1#2#3#4#5
  {
    \str_if_eq:nnF {#1} {rows} { \__ds_refuse:nnn {#1} {#5} { has~no~rows,~so~it~is~not~a~table } }
    \tl_if_empty:nT {#2} { \__ds_error:nn {#5} { has~too~many~columns~for~a~table.~Name~the~figure~in~one~row } }
    \group_begin: \cs_set:Npn \DSdigits ##1 { \__ds_pick:nn {##1} {#4} } #2 \group_end:
  }
\cs_new:Npn \__ds_pick:nn #1#2 { \use:e { \tl_item:nn {#1} { \str_if_eq:nnTF {#2} {auto} { -1 } { #2 + 1 } } } }

\cs_new:Npn \__ds_refuse:nnn #1#2#3 { \str_if_eq:nnTF {#1} {null} { \__ds_null:n {#2} } { \__ds_error:nn {#2} {#3} } }
\cs_new:Npn \__ds_null:n #1 { \__ds_error:nn {#1} { has~no~value.~Set~it,~or~the~role~that~it~needs,~in~datasheet.yaml } }
\cs_new:Npn \__ds_error:nn #1#2 { \exp_args:Ne \DSerror { The~figure~'#1'~#2 } }
% Reading from the terminal in batch mode is fatal, so no PDF is made with a figure left out.
\cs_new_protected:Npn \DSerror #1
  { \PackageError {datasheet} { \tl_to_str:n {#1} } { } \batchmode \tex_read:D -1 to \l_tmpa_tl }
\msg_new:nnn {datasheet} {error} {#1}`;

/** The commands that escaped text uses. They have plain names, because they are also written to the .aux file. */
const TEXT_MACROS = String.raw`
\ProvideTextCommandDefault \textquotedbl { { \ttfamily \char 34 \scan_stop: } }
\cs_new_protected:Npn \DStext #1 { \mode_if_math:TF { \textnormal {#1} } {#1} }
\cs_new_protected:Npn \DSapart { \kern 0pt \scan_stop: }

% Prints the character #1, or its code point #2 if the paper's fonts do not have it.
\bool_new:N \g__ds_printable_bool
\cs_new_protected:Npn \DSchar #1#2
  {
    \bool_gset_true:N \g__ds_printable_bool
    \bool_lazy_or:nnTF \sys_if_engine_luatex_p: \sys_if_engine_xetex_p:
      {
        \bool_lazy_or:nnF { \cs_if_exist_p:N \xeCJKsetup } { \cs_if_exist_p:N \ltjsetparameter }
          { \iffontchar \font \int_from_hex:n {#2} ~ \else: \bool_gset_false:N \g__ds_printable_bool \fi: }
      }
      { \hbox_set:Nn \l_tmpa_box { \cs_set:Npn \GenericError ##1##2##3##4 { \bool_gset_false:N \g__ds_printable_bool } #1 } }
    \bool_if:NTF \g__ds_printable_bool {#1} { \PackageWarning {datasheet} { The~font~has~no~U+#2 } [U+#2] }
  }

% hyperref runs this hook before it makes a bookmark, whichever of the two is loaded first.
\providecommand \pdfstringdefPreHook { }
\tl_gput_right:Nn \pdfstringdefPreHook { \__ds_bookmark: }
\cs_new_protected:Npn \__ds_bookmark:
  {
    \cs_set_eq:NN \DStext \use:n
    \cs_set_eq:NN \DSchar \use_i:nn
    \cs_set_eq:NN \DSapart \prg_do_nothing:
    \cs_set:Npn \DSerror { \msg_expandable_error:nnn {datasheet} {error} }
  }`;

/** The commands with which `definitions.ts` stores the figures. The first argument is a key. */
const DEFINING_MACROS = String.raw`
\cs_new_protected:Npn \__ds_define:nnnn #1#2#3#4 { \tl_gset:cn { ds \tl_to_str:n {#1} } { {#2} {#3} {#4} } }
\cs_new_protected:Npn \DSnull #1 { \__ds_define:nnnn {#1} {null} { } { } }
\cs_new_protected:Npn \DSgroup #1 { \__ds_define:nnnn {#1} {group} { } { } }
\cs_new_protected:Npn \DStoolong #1 { \__ds_define:nnnn {#1} {toolong} { } { } }
\cs_new_protected:Npn \DSstring #1#2 { \__ds_define:nnnn {#1} {string} {#2} { } }
\cs_new_protected:Npn \DScount #1#2 { \__ds_define:nnnn {#1} {count} {#2} { } }
\cs_new_protected:Npn \DSdecimal #1#2#3 { \__ds_define:nnnn {#1} {decimal} {#2} {#3} }
\cs_new_protected:Npn \DSrows #1#2 { \__ds_define:nnnn {#1} {rows} {#2} { } }
% A list's length has no brackets in its key, so that a row can be named "length".
\cs_new_protected:Npn \DSlength #1 { \DScount { #1 length } }
\cs_new_protected:Npn \DSportion #1#2#3#4
  { \__ds_define:nnnn {#1} {count} {#2} {#4} \DScount { #1 [records] } {#2} \DSdecimal { #1 [share] } {#3} {#4} }
\cs_new_protected:Npn \DSrow #1#2 { \DSstring { #1 [value] } {#2} \DSportion {#1} }
\tl_new:N \g__ds_limit_tl
\cs_new_protected:Npn \DSlimit #1
  { \tl_gset:Nn \g__ds_limit_tl { .~Only~the~first~#1~rows~of~a~list~fit~in~TeX:~give~a~later~one~a~custom~figure } }`;

/** The TeX that comes before the figures. It is written in expl3, which has been part of LaTeX since 2020. */
export const MACROS = [
  '\\NeedsTeXFormat{LaTeX2e}[2020/10/01]',
  '\\RequirePackage{booktabs}',
  '\\ExplSyntaxOn',
  AUTHOR_MACROS,
  FIND_MACROS,
  TEXT_MACROS,
  DEFINING_MACROS,
  '\\ExplSyntaxOff\n',
].join('\n');
