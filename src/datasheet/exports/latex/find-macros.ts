/**
 * The TeX that turns a name, as the author typed it, into a key (see `keyPart`). It works by expansion alone, so that
 * the figures also reach PDF bookmarks and the table of contents.
 */
export const FIND_MACROS = String.raw`
% Gives the key of the figure named #1, or nothing. A dot outside brackets may
% end a part or belong to it. Both are tried, and the shorter part wins.
\cs_new:Npn \__ds_find:n #1
  { \exp_args:Ne \tl_head:n { \exp_args:Ne \__ds_start:n { \str_map_function:nN {#1} \__ds_brace:n } } }
\cs_new:Npn \__ds_brace:n #1 { {#1} }
\cs_new:Npn \__ds_start:n #1 { \__ds_part:nw { } #1 {end} \q_nil \q_stop }
\cs_new:Npn \__ds_quit:w #1 \q_stop { }
\cs_new:Npn \__ds_found:n #1 { \cs_if_exist:cT { ds #1 } { {#1} } }

% In these, #1 is the key so far. Then come the part so far, and the next character.
\cs_new:Npn \__ds_part:nw #1#2
  { \str_if_eq:nnTF {#2} { [ } { \__ds_bracketed:nnw {#1} { } } { \__ds_plain:nnw {#1} { } {#2} } }
\cs_new:Npn \__ds_plain:nnw #1#2#3
  {
    \str_case:nnF {#3}
      {
        {end} { \str_if_eq:nnT {#2} {length} { \__ds_found:n { #1 length } } \__ds_found:n { #1 [#2] } \__ds_quit:w }
        { . } { \__ds_dot:nnw {#1} {#2} }
      }
      { \__ds_append:Nnnnn \__ds_plain:nnw {#1} {#2} {#3} }
  }
\cs_new:Npn \__ds_dot:nnw #1#2#3 \q_stop
  {
    \cs_if_exist:cT { ds #1 [#2] } { \__ds_part:nw { #1 [#2] } #3 \q_stop }
    \__ds_plain:nnw {#1} { #2 . } #3 \q_stop
  }
\cs_new:Npn \__ds_bracketed:nnw #1#2#3
  {
    \str_case:nnF {#3} { {end} { \__ds_quit:w } { ] } { \__ds_closed:nw { #1 [#2] } } }
      { \__ds_append:Nnnnn \__ds_bracketed:nnw {#1} {#2} {#3} }
  }
\cs_new:Npn \__ds_closed:nw #1#2
  { \str_case:nnF {#2} { {end} { \__ds_found:n {#1} \__ds_quit:w } { . } { \__ds_part:nw {#1} } } { \__ds_quit:w } }

% Adds the character #4 to the part #3, as keys spell it, and goes on with #1.
% A backslash escapes #5. So does a hash sign, which TeX has doubled.
\cs_new:Npn \__ds_append:Nnnnn #1#2#3#4#5
  {
    \bool_lazy_or:nnTF { \str_if_eq_p:Vn \c_backslash_str {#4} } { \str_if_eq_p:Vn \c_hash_str {#4} }
      { \exp_args:Nne #1 {#2} { #3 \str_case:nnF {#5} { {_} { } {&} { } {$} { } {.} { } } { \c_backslash_str } #5 } }
      {
        \exp_args:Nne #1 {#2}
          { #3 \str_case_e:nnT {#4} { {[} { } {]} { } {^} { } { \c_tilde_str } { } } { \c_backslash_str } #4 } {#5}
      }
  }`;
