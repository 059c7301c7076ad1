require import AllCore IntDiv CoreMap List Distr.

from Jasmin require import JModel_x86.

import SLH64.

require import
Array1 Array2 Array6 Array8 Array16 Array32 Array80 Array96 Array128
WArray128 WArray256 BArray16 BArray32 BArray80 BArray96 BArray128 BArray256
SBArray32_16 SBArray128_16 SBArray256_16.

abbrev lOW_NIBBLES = (W128.of_int 20016609818878733144904388672456953615).

abbrev bIG_ENDIAN = (W128.of_int 5233100606242814731492449348255872).

abbrev bLOCK_OFFSET =
(BArray128.of_list128
[(W128.of_int 0); (W128.of_int 1); (W128.of_int 2); (W128.of_int 3);
(W128.of_int 4); (W128.of_int 5); (W128.of_int 6); (W128.of_int 7)]).

abbrev bRANCH =
(BArray128.of_list128
[(W128.of_int 310698676454186641254252544);
(W128.of_int 621397352908373282508505088);
(W128.of_int 932096029362559923762757632);
(W128.of_int 1242794705816746565017010176);
(W128.of_int 1553493382270933206271262720);
(W128.of_int 1864192058725119847525515264);
(W128.of_int 2174890735179306488779767808);
(W128.of_int 2485589411633493130034020352)]).

abbrev rOUND_CONSTANT =
(BArray256.of_list128
[(W128.of_int 3399988122732462593); (W128.of_int 6799976245330444801);
(W128.of_int 13599952490526409217); (W128.of_int 7161677109436613121);
(W128.of_int 14323354218738745857); (W128.of_int 10923366096140763649);
(W128.of_int 3834029159659864577); (W128.of_int 7668058319185248769);
(W128.of_int 15336116638236017153); (W128.of_int 12948890935135306241);
(W128.of_int 9042521602788688385); (W128.of_int 18085043205442896385);
(W128.of_int 17289301304409326081); (W128.of_int 14251014045917512193);
(W128.of_int 10489325059213361665); (W128.of_int 4123389850944799233)]).

abbrev l_HIGH =
(BArray256.of_list128
[(W128.of_int (-20100339428578618041719675004158734336));
(W128.of_int (-41535099150111380701093564120085487616));
(W128.of_int (-84399446498879628698827996478736023296));
(W128.of_int (-168793700780127676176918648028539813376));
(W128.of_int 4019021263099214080211920742127371520);
(W128.of_int 8038042526198428160423841484254743040);
(W128.of_int 16076085052396856320847682968509486080);
(W128.of_int 32152190466431483548515693490200455168);
(W128.of_int 64309573309259154171112364487932530944);
(W128.of_int 129948374693840871739142161100064465408);
(W128.of_int (-80380425236399394083281087889508121600));
(W128.of_int (-160755658255167206945824830850084009984));
(W128.of_int 20095106313020152542399555099038978304);
(W128.of_int 40190232987678075991619437751259439616);
(W128.of_int 80385658351752339057319853010050499840);
(W128.of_int 162100524417189470604881488729181882880)]).

abbrev l_LOW =
(BArray256.of_list128
[(W128.of_int 20011376718272490338853433276725592320);
(W128.of_int 40022753436544980677706866553451184640);
(W128.of_int 80045506873089961355413733106902369280);
(W128.of_int 161425454400771838253748751952463792128);
(W128.of_int (-16097017465113570089337664256614592512));
(W128.of_int (-33528455223181284796329542624997203968));
(W128.of_int (-68386158645019436889299953488559456000));
(W128.of_int (-136767125072407292557862562048186678784));
(W128.of_int 68072172678539981318324092702833640704);
(W128.of_int 137478786011671878179569471144326334976);
(W128.of_int (-63990354243313490237696225872889506816));
(W128.of_int (-127980728848264751363621357087187982336));
(W128.of_int 84315716927859915622244165150763536640);
(W128.of_int 169960661931042394641405762425726476800);
(W128.of_int (-355850761996348278753885238184098816));
(W128.of_int (-2040909237677489066195734317795014656))]).

abbrev h_POWER =
(BArray128.of_list128
[(W128.of_int 20011376718272490338853433276725592320);
(W128.of_int 10670211640316023861307320709407245825);
(W128.of_int 11963275228588173526873812898100285190);
(W128.of_int 18614466242106125575301780086804776975);
(W128.of_int 9335851481537165996061868750157777160);
(W128.of_int 78087676842018157549861254436425225);
(W128.of_int 1370828014191842369368881154807826190);
(W128.of_int 8022342273661092754300596559387885575)]).

module M = {
  proc splat (x:W128.t) : W128.t = {
    var v:W128.t;
    var constant:W128.t;
    constant <- x;
    v <- constant;
    return v;
  }
  proc splat_argument (x:BArray16.t) : W128.t = {
    var v:W128.t;
    v <- (BArray16.get128d x 0);
    return v;
  }
  proc splat_local (x:BArray16.t) : W128.t = {
    var v:W128.t;
    v <- (BArray16.get128 x 0);
    return v;
  }
  proc splat64 (x:W64.t) : W128.t = {
    var v:W128.t;
    v <- (VMOV_64 x);
    v <- (VPBROADCAST_2u64 (truncateu64 v));
    return v;
  }
  proc lane (v:W128.t, l:int) : W128.t = {
    var x:W128.t;
    if ((l = 0)) {
      x <- v;
    } else {
      
    }
    return x;
  }
  proc xor_memory (v:W128.t, p:W64.t, i:W64.t, offset:int) : W128.t = {
    
    v <-
    (v `^` (loadW128 Glob.mem (W64.to_uint ((p + i) + (W64.of_int offset)))));
    return v;
  }
  proc store (p:W64.t, i:W64.t, offset:int, v:W128.t) : unit = {
    
    Glob.mem <-
    (storeW128 Glob.mem (W64.to_uint ((p + i) + (W64.of_int offset))) v);
    return ();
  }
  proc store_argument (x:BArray80.t, offset:int, v:W128.t) : BArray80.t = {
    
    x <- (BArray80.set128d x offset v);
    return x;
  }
  proc zero () : W128.t = {
    var v:W128.t;
    v <- (set0_128);
    return v;
  }
  proc aes_round (s:W128.t, k:W128.t) : W128.t = {
    
    s <- (VAESENC_128 s k);
    return s;
  }
  proc shuffle (v:W128.t, mask:W128.t) : W128.t = {
    var r:W128.t;
    r <- (VPSHUFB_128 v mask);
    return r;
  }
  proc add64 (a:W128.t, b:W128.t) : W128.t = {
    var r:W128.t;
    r <- (VPADD_2u64 a b);
    return r;
  }
  proc shift_nibble (v:W128.t) : W128.t = {
    var r:W128.t;
    r <- (VPSRL_8u16 v (W128.of_int 4));
    return r;
  }
  proc nibbles (key:W128.t) : W128.t * W128.t = {
    var low:W128.t;
    var high:W128.t;
    var mask:W128.t;
    mask <@ splat (lOW_NIBBLES);
    low <- (key `&` mask);
    high <@ shift_nibble (key);
    high <- (high `&` mask);
    return (low, high);
  }
  proc subtweakey (low:W128.t, high:W128.t, tweak:W128.t, r:int) : W128.t = {
    var k:W128.t;
    var t:W128.t;
    t <@ splat ((BArray256.get128 l_LOW r));
    k <@ shuffle (t, low);
    k <- (k `^` tweak);
    t <@ splat ((BArray256.get128 l_HIGH r));
    t <@ shuffle (t, high);
    k <- (k `^` t);
    if (((r %% 8) <> 0)) {
      t <@ splat ((BArray128.get128 h_POWER (r %% 8)));
      k <@ shuffle (k, t);
    } else {
      
    }
    t <@ splat ((BArray256.get128 rOUND_CONSTANT r));
    k <- (k `^` t);
    return k;
  }
  proc bk (key:W128.t, tweak:W128.t, block:W128.t) : BArray128.t = {
    var aux:W128.t;
    var inc:int;
    var y:BArray128.t;
    var branch:BArray128.t;
    var low:W128.t;
    var high:W128.t;
    var t:W128.t;
    var k:W128.t;
    var fork:W128.t;
    var r:int;
    var v:int;
    branch <- witness;
    y <- witness;
    branch <- bRANCH;
    (low, high) <@ nibbles (key);
    t <@ splat ((BArray256.get128 rOUND_CONSTANT 0));
    t <- (t `^` block);
    k <- (key `^` tweak);
    fork <- (t `^` k);
    r <- 1;
    while ((r < 7)) {
      k <@ subtweakey (low, high, tweak, r);
      fork <@ aes_round (fork, k);
      r <- (r + 1);
    }
    k <@ subtweakey (low, high, tweak, 7);
    inc <- (8 %/ 1);
    v <- 0;
    while ((v < inc)) {
      t <- (k `^` (BArray128.get128 branch v));
      aux <@ aes_round (fork, t);
      y <- (BArray128.set128 y v aux);
      v <- (v + 1);
    }
    t <@ zero ();
    fork <@ aes_round (fork, t);
    r <- 8;
    while ((r < 16)) {
      k <@ subtweakey (low, high, tweak, r);
      if ((r = 15)) {
        k <- (k `^` fork);
      } else {
        
      }
      inc <- (8 %/ 1);
      v <- 0;
      while ((v < inc)) {
        t <- (k `^` (BArray128.get128 branch v));
        aux <@ aes_round ((BArray128.get128 y v), t);
        y <- (BArray128.set128 y v aux);
        v <- (v + 1);
      }
      r <- (r + 1);
    }
    return y;
  }
  proc branch_output (y:BArray128.t, j:int) : W128.t = {
    var x:W128.t;
    x <@ lane ((BArray128.get128 y (j %/ 1)), (j %% 1));
    return x;
  }
  proc butterknife (out:BArray128.t, key:BArray16.t, tweak:BArray16.t,
                    block:BArray16.t) : BArray128.t = {
    var inc:int;
    var k:W128.t;
    var t:W128.t;
    var b:W128.t;
    var y:BArray128.t;
    var v:int;
    y <- witness;
    k <@ splat_argument (key);
    t <@ splat_argument (tweak);
    b <@ splat_argument (block);
    y <@ bk (k, t, b);
    inc <- (8 %/ 1);
    v <- 0;
    while ((v < inc)) {
      out <- (BArray128.set128 out v (BArray128.get128 y v));
      v <- (v + 1);
    }
    return out;
  }
  proc first_call (key:BArray16.t, gamma:BArray32.t) : BArray128.t = {
    var y:BArray128.t;
    var k:W128.t;
    var t:W128.t;
    var b:W128.t;
    y <- witness;
    k <@ splat_argument (key);
    t <@ splat_argument ((SBArray32_16.get_sub8 gamma 0));
    b <@ splat_argument ((SBArray32_16.get_sub8 gamma 16));
    y <@ bk (k, t, b);
    return y;
  }
  proc fexp_step (out:BArray96.t, key:BArray16.t, gamma:BArray32.t) : 
  BArray96.t = {
    var inc:int;
    var y:BArray128.t;
    var v:int;
    y <- witness;
    y <@ first_call (key, gamma);
    inc <- (8 %/ 1);
    v <- (2 %/ 1);
    while ((v < inc)) {
      out <- (BArray96.set128 out (v - (2 %/ 1)) (BArray128.get128 y v));
      v <- (v + 1);
    }
    return out;
  }
  proc big_endian (i:W128.t) : W128.t = {
    var mask:W128.t;
    mask <@ splat (bIG_ENDIAN);
    i <@ shuffle (i, mask);
    return i;
  }
  proc chain_step (key:BArray16.t, out:BArray80.t, id:BArray16.t, index:W64.t) : 
  BArray16.t * BArray80.t = {
    var inc:int;
    var k:W128.t;
    var t:W128.t;
    var b:W128.t;
    var y:BArray128.t;
    var x:W128.t;
    var v:int;
    y <- witness;
    k <@ splat_argument (key);
    t <@ splat_argument (id);
    b <@ splat64 (index);
    b <@ big_endian (b);
    y <@ bk (k, t, b);
    x <@ branch_output (y, 2);
    key <- (BArray16.set128d key 0 x);
    x <@ branch_output (y, 3);
    out <- (BArray80.set128d out 0 x);
    inc <- (8 %/ 1);
    v <- (4 %/ 1);
    while ((v < inc)) {
      out <@ store_argument (out, (((16 * 1) * v) - 48),
      (BArray128.get128 y v));
      v <- (v + 1);
    }
    return (key, out);
  }
  proc store_key (keys:BArray256.t, low:W128.t, high:W128.t, tweak:W128.t,
                  r:int) : BArray256.t * W128.t = {
    var k:W128.t;
    var x:W128.t;
    k <@ subtweakey (low, high, tweak, r);
    x <@ lane (k, 0);
    keys <- (BArray256.set128 keys r x);
    return (keys, k);
  }
  proc schedule (keys:BArray256.t, low:W128.t, high:W128.t, tweak:W128.t,
                 first_0:int, stop:int) : BArray256.t = {
    var inc:int;
    var r:int;
    var k:W128.t;
    inc <- stop;
    r <- first_0;
    while ((r < inc)) {
      (keys, k) <@ store_key (keys, low, high, tweak, r);
      r <- (r + 1);
    }
    return keys;
  }
  proc trunks (keys:BArray256.t, k2:W128.t, counter:W64.t, count:int) : 
  BArray128.t = {
    var aux:W128.t;
    var inc:int;
    var s:BArray128.t;
    var offset:BArray128.t;
    var first_0:W128.t;
    var k:W128.t;
    var v:int;
    var t:W128.t;
    var r:int;
    offset <- witness;
    s <- witness;
    offset <- bLOCK_OFFSET;
    first_0 <@ splat64 (counter);
    k <@ splat_local ((SBArray256_16.get_sub128 keys 0));
    k <- (k `^` k2);
    inc <- count;
    v <- 0;
    while ((v < inc)) {
      t <- (BArray128.get128 offset v);
      t <@ add64 (first_0, t);
      t <@ big_endian (t);
      s <- (BArray128.set128 s v (t `^` k));
      v <- (v + 1);
    }
    r <- 1;
    while ((r < 7)) {
      k <@ splat_local ((SBArray256_16.get_sub128 keys r));
      inc <- count;
      v <- 0;
      while ((v < inc)) {
        aux <@ aes_round ((BArray128.get128 s v), k);
        s <- (BArray128.set128 s v aux);
        v <- (v + 1);
      }
      r <- (r + 1);
    }
    k <@ zero ();
    inc <- count;
    v <- 0;
    while ((v < inc)) {
      aux <@ aes_round ((BArray128.get128 s v), k);
      s <- (BArray128.set128 s v aux);
      v <- (v + 1);
    }
    return s;
  }
  proc store_forks (s:BArray128.t, count:int) : BArray128.t = {
    var inc:int;
    var forks:BArray128.t;
    var v:int;
    forks <- witness;
    inc <- count;
    v <- 0;
    while ((v < inc)) {
      forks <- (BArray128.set128 forks v (BArray128.get128 s v));
      v <- (v + 1);
    }
    return forks;
  }
  proc first_trunks (keys:BArray256.t, low:W128.t, high:W128.t, k1:W128.t,
                     k2:W128.t, counter:W64.t) : BArray256.t * W128.t *
                                                 W128.t = {
    var f:W128.t;
    var g:W128.t;
    var k:W128.t;
    var r:int;
    f <@ splat64 (counter);
    f <@ big_endian (f);
    counter <- (counter + (W64.of_int 1));
    g <@ splat64 (counter);
    g <@ big_endian (g);
    (keys, k) <@ store_key (keys, low, high, k1, 0);
    k <- (k `^` k2);
    f <- (f `^` k);
    g <- (g `^` k);
    r <- 1;
    while ((r < 7)) {
      (keys, k) <@ store_key (keys, low, high, k1, r);
      f <@ aes_round (f, k);
      g <@ aes_round (g, k);
      r <- (r + 1);
    }
    k <@ zero ();
    f <@ aes_round (f, k);
    g <@ aes_round (g, k);
    return (keys, f, g);
  }
  proc keyed_fork (forks:BArray128.t, b:int, k:W128.t) : W128.t = {
    var t:W128.t;
    t <@ splat_local ((SBArray128_16.get_sub128 forks b));
    t <- (t `^` k);
    return t;
  }
  proc column_keys (keys:BArray256.t, j:W128.t, first_0:int, stop:int) : 
  BArray128.t = {
    var inc:int;
    var k:BArray128.t;
    var r:int;
    var t:W128.t;
    k <- witness;
    inc <- stop;
    r <- first_0;
    while ((r < inc)) {
      t <@ splat_local ((SBArray256_16.get_sub128 keys r));
      k <- (BArray128.set128 k (r %% 8) (t `^` j));
      r <- (r + 1);
    }
    return k;
  }
  proc column_rounds (y:BArray128.t, k:BArray128.t, first_0:int, stop:int) : 
  BArray128.t = {
    var aux:W128.t;
    var inc:int;
    var b:int;
    var r:int;
    inc <- stop;
    r <- first_0;
    while ((r < inc)) {
      b <- 0;
      while ((b < 8)) {
        aux <@ aes_round ((BArray128.get128 y b),
        (BArray128.get128 k (r %% 8)));
        y <- (BArray128.set128 y b aux);
        b <- (b + 1);
      }
      r <- (r + 1);
    }
    return y;
  }
  proc branches (keys:BArray256.t, forks:BArray128.t, j:W128.t) : BArray128.t = {
    var aux:W128.t;
    var y:BArray128.t;
    var k:BArray128.t;
    var b:int;
    var t:W128.t;
    var u:W128.t;
    k <- witness;
    y <- witness;
    k <@ column_keys (keys, j, 7, 12);
    b <- 0;
    while ((b < 8)) {
      aux <@ keyed_fork (forks, b, (BArray128.get128 k 7));
      y <- (BArray128.set128 y b aux);
      b <- (b + 1);
    }
    y <@ column_rounds (y, k, 8, 12);
    k <@ column_keys (keys, j, 12, 16);
    y <@ column_rounds (y, k, 12, 15);
    b <- 0;
    while ((b < 4)) {
      t <@ keyed_fork (forks, (2 * b), (BArray128.get128 k 7));
      u <@ keyed_fork (forks, ((2 * b) + 1), (BArray128.get128 k 7));
      aux <@ aes_round ((BArray128.get128 y (2 * b)), t);
      y <- (BArray128.set128 y (2 * b) aux);
      aux <@ aes_round ((BArray128.get128 y ((2 * b) + 1)), u);
      y <- (BArray128.set128 y ((2 * b) + 1) aux);
      b <- (b + 1);
    }
    return y;
  }
  proc put (p:W64.t, i:W64.t, offset:int, v:W128.t, xor:bool) : unit = {
    
    if (xor) {
      v <@ xor_memory (v, p, i, offset);
    } else {
      
    }
    store (p, i, offset, v);
    return ();
  }
  proc batch_to_memory (out:W64.t, keys:BArray256.t, forks:BArray128.t,
                        xor:bool) : unit = {
    var branch:BArray128.t;
    var column:W64.t;
    var j:W128.t;
    var y:BArray128.t;
    var b:int;
    branch <- witness;
    y <- witness;
    branch <- bRANCH;
    column <- (W64.of_int 0);
    while ((column \ult (W64.of_int 128))) {
      j <- (BArray128.get128d branch (W64.to_uint column));
      y <@ branches (keys, forks, j);
      b <- 0;
      while ((b < 8)) {
        put (out, column, (128 * b), (BArray128.get128 y b), xor);
        b <- (b + 1);
      }
      column <- (column + (W64.of_int (16 * 1)));
    }
    return ();
  }
  proc pair (keys:BArray256.t, f:W128.t, g:W128.t, pass:int) : BArray128.t = {
    var y:BArray128.t;
    var branch:BArray128.t;
    var r:int;
    var k:W128.t;
    var v:int;
    var j:W128.t;
    var a:W128.t;
    var b:W128.t;
    branch <- witness;
    y <- witness;
    branch <- bRANCH;
    r <- 7;
    while ((r < 16)) {
      k <@ splat_local ((SBArray256_16.get_sub128 keys r));
      v <- 0;
      while ((v < 4)) {
        j <- (k `^` (BArray128.get128 branch ((4 * pass) + v)));
        if ((r = 7)) {
          a <- (f `^` j);
          b <- (g `^` j);
        } else {
          if ((r < 15)) {
            a <@ aes_round ((BArray128.get128 y v), j);
            b <@ aes_round ((BArray128.get128 y (4 + v)), j);
          } else {
            a <- (f `^` j);
            b <- (g `^` j);
            a <@ aes_round ((BArray128.get128 y v), a);
            b <@ aes_round ((BArray128.get128 y (4 + v)), b);
          }
        }
        y <- (BArray128.set128 y v a);
        y <- (BArray128.set128 y (4 + v) b);
        v <- (v + 1);
      }
      r <- (r + 1);
    }
    return y;
  }
  proc pair_to_memory (out:W64.t, keys:BArray256.t, f:W128.t, g:W128.t,
                       xor:bool) : unit = {
    var inc:int;
    var start:W64.t;
    var pass:int;
    var y:BArray128.t;
    var v:int;
    y <- witness;
    start <- (W64.of_int 0);
    inc <- (2 %/ 1);
    pass <- 0;
    while ((pass < inc)) {
      y <@ pair (keys, f, g, pass);
      v <- 0;
      while ((v < 8)) {
        put (out, start,
        ((128 * (v %/ 4)) + ((16 * 1) * ((4 * pass) + (v %% 4)))),
        (BArray128.get128 y v), xor);
        v <- (v + 1);
      }
      pass <- (pass + 1);
    }
    return ();
  }
  proc pair_to_buffer (keys:BArray256.t, f:W128.t, g:W128.t) : BArray256.t = {
    var inc:int;
    var buffer:BArray256.t;
    var pass:int;
    var y:BArray128.t;
    var v:int;
    buffer <- witness;
    y <- witness;
    inc <- (2 %/ 1);
    pass <- 0;
    while ((pass < inc)) {
      y <@ pair (keys, f, g, pass);
      v <- 0;
      while ((v < 8)) {
        buffer <-
        (BArray256.set128d buffer
        ((128 * (v %/ 4)) + ((16 * 1) * ((4 * pass) + (v %% 4))))
        (BArray128.get128 y v));
        v <- (v + 1);
      }
      pass <- (pass + 1);
    }
    return buffer;
  }
  proc emit (out:W64.t, buffer:BArray256.t, n:W64.t, xor:bool) : unit = {
    var whole:W64.t;
    var i:W64.t;
    var v:W128.t;
    var b:W8.t;
    whole <- n;
    whole <- (whole `&` (W64.of_int (- (16 * 1))));
    i <- (W64.of_int 0);
    while ((i \ult whole)) {
      v <- (BArray256.get128d buffer (W64.to_uint i));
      put (out, i, 0, v, xor);
      i <- (i + (W64.of_int (16 * 1)));
    }
    while ((i \ult n)) {
      b <- (BArray256.get8 buffer (W64.to_uint i));
      if (xor) {
        b <- (b `^` (loadW8 Glob.mem (W64.to_uint (out + i))));
      } else {
        
      }
      Glob.mem <- (storeW8 Glob.mem (W64.to_uint (out + i)) b);
      i <- (i + (W64.of_int 1));
    }
    return ();
  }
  proc counter_calls (out:W64.t, n:W64.t, key:W128.t, k1:W128.t, k2:W128.t,
                      counter:W64.t, xor:bool) : unit = {
    var inc:int;
    var low:W128.t;
    var high:W128.t;
    var keys:BArray256.t;
    var s:BArray128.t;
    var next:BArray128.t;
    var v:int;
    var t:W128.t;
    var forks:BArray128.t;
    var f:W128.t;
    var g:W128.t;
    var buffer:BArray256.t;
    buffer <- witness;
    forks <- witness;
    keys <- witness;
    next <- witness;
    s <- witness;
    (low, high) <@ nibbles (key);
    if ((n \ult (W64.of_int 256))) {
      (keys, f, g) <@ first_trunks (keys, low, high, k1, k2, counter);
      keys <@ schedule (keys, low, high, k1, 7, 16);
    } else {
      keys <@ schedule (keys, low, high, k1, 0, 7);
      s <@ trunks (keys, k2, counter, (8 %/ 1));
      keys <@ schedule (keys, low, high, k1, 7, 16);
      next <@ store_forks (s, (8 %/ 1));
      while (((W64.of_int 1024) \ule n)) {
        inc <- (8 %/ 1);
        v <- 0;
        while ((v < inc)) {
          t <- (BArray128.get128 next v);
          forks <- (BArray128.set128 forks v t);
          v <- (v + 1);
        }
        counter <- (counter + (W64.of_int 8));
        s <@ trunks (keys, k2, counter, (8 %/ 1));
        next <@ store_forks (s, (8 %/ 1));
        batch_to_memory (out, keys, forks, xor);
        out <- (out + (W64.of_int 1024));
        n <- (n - (W64.of_int 1024));
      }
      f <@ splat_local ((SBArray128_16.get_sub128 next 0));
      g <@ splat_local ((SBArray128_16.get_sub128 next 1));
      while (((W64.of_int 256) \ule n)) {
        counter <- (counter + (W64.of_int 2));
        s <@ trunks (keys, k2, counter, (2 %/ 1));
        next <@ store_forks (s, (2 %/ 1));
        pair_to_memory (out, keys, f, g, xor);
        out <- (out + (W64.of_int 256));
        n <- (n - (W64.of_int 256));
        f <@ splat_local ((SBArray128_16.get_sub128 next 0));
        g <@ splat_local ((SBArray128_16.get_sub128 next 1));
      }
    }
    if (((W64.of_int 0) \ult n)) {
      buffer <@ pair_to_buffer (keys, f, g);
      emit (out, buffer, n, xor);
    } else {
      
    }
    return ();
  }
  proc fexp_stream (out:W64.t, n:W64.t, key:BArray16.t, seed:BArray32.t,
                    first_0:W64.t, xor:bool) : unit = {
    var k:W128.t;
    var k1:W128.t;
    var k2:W128.t;
    k <@ splat_argument (key);
    k1 <@ splat_argument ((SBArray32_16.get_sub8 seed 0));
    k2 <@ splat_argument ((SBArray32_16.get_sub8 seed 16));
    counter_calls (out, n, k, k1, k2, first_0, xor);
    return ();
  }
  proc fexp (out:W64.t, n:W64.t, key:BArray16.t, gamma:BArray32.t, xor:bool) : 
  unit = {
    var inc:int;
    var y:BArray128.t;
    var v:int;
    var seed:BArray32.t;
    var start:W64.t;
    var k:W128.t;
    var k1:W128.t;
    var k2:W128.t;
    var counter:W64.t;
    var buffer:BArray256.t;
    buffer <- witness;
    seed <- witness;
    y <- witness;
    y <@ first_call (key, gamma);
    inc <- (2 %/ 1);
    v <- 0;
    while ((v < inc)) {
      seed <- (BArray32.set128 seed v (BArray128.get128 y v));
      v <- (v + 1);
    }
    if ((n \ule (W64.of_int 96))) {
      inc <- (8 %/ 1);
      v <- (2 %/ 1);
      while ((v < inc)) {
        buffer <-
        (BArray256.set128 buffer (v - (2 %/ 1)) (BArray128.get128 y v));
        v <- (v + 1);
      }
      emit (out, buffer, n, xor);
    } else {
      start <- (W64.of_int 0);
      inc <- (8 %/ 1);
      v <- (2 %/ 1);
      while ((v < inc)) {
        put (out, start, ((16 * 1) * (v - (2 %/ 1))), (BArray128.get128 y v),
        xor);
        v <- (v + 1);
      }
      out <- (out + (W64.of_int 96));
      n <- (n - (W64.of_int 96));
      k <@ splat_argument (key);
      k1 <@ splat_local ((SBArray32_16.get_sub128 seed 0));
      k2 <@ splat_local ((SBArray32_16.get_sub128 seed 1));
      counter <- (W64.of_int 0);
      counter_calls (out, n, k, k1, k2, counter, xor);
    }
    return ();
  }
  proc refuse_if_zero (status:W64.t, x:W256.t, cause:int) : W64.t = {
    var refusal:W64.t;
    var is_zero:bool;
    var  _0:bool;
    var  _1:bool;
    var  _2:bool;
    var  _3:bool;
    refusal <- (W64.of_int cause);
    ( _0,  _1,  _2,  _3, is_zero) <- (VPTEST_256 x x);
    status <- (is_zero ? refusal : status);
    return status;
  }
  proc check_samples (samples:W64.t, count:int) : W64.t = {
    var inc:int;
    var inc_0:int;
    var status:W64.t;
    var i:int;
    var x:W256.t;
    var j:int;
    status <- (W64.of_int 0);
    inc <- count;
    i <- 0;
    while ((i < inc)) {
      inc_0 <- i;
      j <- 0;
      while ((j < inc_0)) {
        x <-
        (loadW256 Glob.mem (W64.to_uint (samples + (W64.of_int (32 * i)))));
        x <-
        (x `^`
        (loadW256 Glob.mem (W64.to_uint (samples + (W64.of_int (32 * j))))));
        status <@ refuse_if_zero (status, x, 3);
        j <- (j + 1);
      }
      i <- (i + 1);
    }
    inc <- count;
    i <- 0;
    while ((i < inc)) {
      x <-
      (loadW256 Glob.mem (W64.to_uint (samples + (W64.of_int (32 * i)))));
      status <@ refuse_if_zero (status, x, 2);
      i <- (i + 1);
    }
    return status;
  }
  proc difference (samples:W64.t, i:int) : W64.t = {
    var x:W64.t;
    x <-
    (loadW64 Glob.mem (W64.to_uint (samples + (W64.of_int ((32 * i) + 1)))));
    x <-
    (x `^`
    (loadW64 Glob.mem (W64.to_uint (samples + (W64.of_int ((32 * i) + 33))))));
    return x;
  }
  proc pack_four (samples:W64.t) : W64.t * W64.t = {
    var high:W64.t;
    var low:W64.t;
    var middle:W64.t;
    var t:W64.t;
    high <@ difference (samples, 0);
    middle <@ difference (samples, 1);
    low <@ difference (samples, 2);
    high <- (high `<<` (W8.of_int 21));
    t <- middle;
    t <- (t `<<` (W8.of_int 21));
    t <- (t `>>` (W8.of_int 43));
    high <- (high `|` t);
    middle <- (middle `<<` (W8.of_int 42));
    low <- (low `<<` (W8.of_int 22));
    low <- (low `>>` (W8.of_int 22));
    low <- (low `|` middle);
    return (high, low);
  }
  proc dext (key:BArray16.t, samples:W64.t, count:W64.t) : BArray16.t * W64.t = {
    var status:W64.t;
    var high:W64.t;
    var low:W64.t;
    var nothing:W64.t;
    var refused:bool;
    if ((count = (W64.of_int 3))) {
      status <@ check_samples (samples, 3);
      high <@ difference (samples, 0);
      low <@ difference (samples, 1);
    } else {
      if ((count = (W64.of_int 4))) {
        status <@ check_samples (samples, 4);
        (high, low) <@ pack_four (samples);
      } else {
        status <- (W64.of_int 1);
        high <- (W64.of_int 0);
        low <- (W64.of_int 0);
      }
    }
    nothing <- (W64.of_int 0);
    refused <- (status <> (W64.of_int 0));
    high <- (refused ? nothing : high);
    low <- (refused ? nothing : low);
    high <- (BSWAP_64 high);
    low <- (BSWAP_64 low);
    key <- (BArray16.set64d key 0 high);
    key <- (BArray16.set64d key 8 low);
    return (key, status);
  }
  proc skye_butterknife (out:BArray128.t, key:BArray16.t, tweak:BArray16.t,
                         block:BArray16.t) : BArray128.t = {
    var aux:BArray128.t;
    var  _0:W64.t;
     _0 <- (init_msf);
    aux <@ butterknife (out, key, tweak, block);
    out <- aux;
    return out;
  }
  proc skye_fexp_step (out:BArray96.t, key:BArray16.t, gamma:BArray32.t) : 
  BArray96.t = {
    var aux:BArray96.t;
    var  _0:W64.t;
     _0 <- (init_msf);
    aux <@ fexp_step (out, key, gamma);
    out <- aux;
    return out;
  }
  proc skye_chain_step (key:BArray16.t, out:BArray80.t, id:BArray16.t,
                        index:W64.t) : BArray16.t * BArray80.t = {
    var  _0:W64.t;
     _0 <- (init_msf);
    (key, out) <@ chain_step (key, out, id, index);
    return (key, out);
  }
  proc skye_fexp (out:W64.t, n:W64.t, key:BArray16.t, gamma:BArray32.t) : 
  unit = {
    var  _0:W64.t;
     _0 <- (init_msf);
    fexp (out, n, key, gamma, false);
    return ();
  }
  proc skye_fexp_xor (out:W64.t, n:W64.t, key:BArray16.t, gamma:BArray32.t) : 
  unit = {
    var  _0:W64.t;
     _0 <- (init_msf);
    fexp (out, n, key, gamma, true);
    return ();
  }
  proc skye_fexp_stream (out:W64.t, n:W64.t, key:BArray16.t, seed:BArray32.t,
                         first_0:W64.t) : unit = {
    var  _0:W64.t;
     _0 <- (init_msf);
    fexp_stream (out, n, key, seed, first_0, false);
    return ();
  }
  proc skye_fexp_stream_xor (out:W64.t, n:W64.t, key:BArray16.t,
                             seed:BArray32.t, first_0:W64.t) : unit = {
    var  _0:W64.t;
     _0 <- (init_msf);
    fexp_stream (out, n, key, seed, first_0, true);
    return ();
  }
  proc skye_dext (key:BArray16.t, samples:W64.t, count:W64.t) : BArray16.t *
                                                                W64.t = {
    var status:W64.t;
    var  _0:W64.t;
     _0 <- (init_msf);
    (key, status) <@ dext (key, samples, count);
    return (key, status);
  }
}.
