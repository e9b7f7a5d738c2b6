; Unpacks the first version of the ZX0 format, in place if the packed bytes end a little after the unpacked ones.
;
; The packed bytes hold numbers, bit by bit, between whole bytes. They give three sorts of block:
;
;     literals    a length, and that many bytes
;     repeat      a length to copy from as far back as last time
;     match       the distance in 128s, a byte with the rest of it, and a length less one
;
; The first is literals. After each, a bit of 1 announces a match. A bit of 0 announces a repeat after literals,
; and else literals. A match from 256 times 128 bytes back is the end.
;
; The caller chooses the segment. The zero page is the KERNAL's, which needs these bytes only while it works a
; tape, a modem or the screen.

unpack_bits     = $a7           ; those left of a byte, then a 1, then zeros
unpack_count    = $a8           ; the high byte of a length; X has the low one
unpack_back     = $a9           ; the distance, as a negative number
unpack_to       = $ac
unpack_from     = $ae
unpack_copy     = $c1

; In: unpack_from, unpack_to.  Out: Y = 0.  Destroys A, X.
.proc unpack
    ldy #$ff
    sty unpack_back
    sty unpack_back+1
    iny
    lda #$80
    sta unpack_bits
@literals:
    jsr @number
@literal:
    jsr @byte
    jsr @put
    bne @literal
    jsr @bit
    bcs @match
    jsr @number
@copy:
    clc
    lda unpack_to
    adc unpack_back
    sta unpack_copy
    lda unpack_to+1
    adc unpack_back+1
    sta unpack_copy+1
    lda (unpack_copy),y
    jsr @put
    bne @copy
    jsr @bit
    bcc @literals
@match:
    jsr @number
    txa
    beq @done
    dex
    txa
    eor #$ff
    ror                     ; a number leaves the carry set
    sta unpack_back+1
    jsr @byte
    ror                     ; its lowest bit is the first of the length
    sta unpack_back
    jsr @rest_of_number
    inx
    bne @copy
    inc unpack_count
    bne @copy

; Writes A and counts it.  Out: Z set if it was the last.
@put:
    sta (unpack_to),y
    inc unpack_to
    bne @count
    inc unpack_to+1
@count:
    txa
    bne @count_low
    dec unpack_count
@count_low:
    dex
    bne @done
    lda unpack_count
@done:
    rts

; A number starts as 1. Each bit of 0 is followed by its next digit, and a bit of 1 ends it.
@number:
    jsr @bit
@rest_of_number:
    ldx #1
    sty unpack_count
    bcs @done
@digit:
    jsr @bit
    txa
    rol
    tax
    rol unpack_count
    jsr @bit
    bcc @digit
    rts

; Out: the carry.
@bit:
    asl unpack_bits
    bne @done
    jsr @byte
    rol                     ; the carry is the 1 that has just left
    sta unpack_bits
    rts

; Out: A.  Keeps the carry.
@byte:
    lda (unpack_from),y
    inc unpack_from
    bne @done
    inc unpack_from+1
    rts
.endproc
