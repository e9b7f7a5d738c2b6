; Just enough of a KERNAL to say READY and to load "A" over the serial bus, bit by bit.

PORT = $DD00
ATTENTION = $08
CLOCK = $10
DATA = $20
POINTER = $AE
BYTE = $95
IS_LAST = $90
CURSOR_ROW = $D6

.segment "CODE"
.proc main
    jmp @reset
    jmp load
@reset:
    lda #$3F
    sta PORT+2
    lda #$03
    sta PORT
    lda #$1B
    sta $D011
    lda #$14
    sta $D018
    lda #$FF
    sta $0329           ; the vector of STOP leads to ROM
    lda #1
    sta CURSOR_ROW
    ldx #39
@print:
    lda #' '
    cpx #6
    bcs @store
    lda @ready,x
@store:
    sta $0400,x
    dex
    bpl @print
@idle:
    jmp @idle
@ready:
    .byte 18, 5, 1, 4, 25, 46
.endproc

; Out: POINTER = the address after the file.
.proc load
    lda #$28
    jsr command
    lda #$F0
    jsr command
    lda #3+CLOCK
    sta PORT
    lda #'A'
    sec
    jsr send
    lda #$3F
    jsr command
    lda #3
    sta PORT
    lda #$48
    jsr command
    lda #$60
    jsr command
    lda #3+DATA
    sta PORT
@turn:
    bit PORT
    bvs @turn
    jsr receive
    sta POINTER
    jsr receive
    sta POINTER+1
@next:
    jsr receive
    ldy #0
    sta (POINTER),y
    inc POINTER
    bne @same_page
    inc POINTER+1
@same_page:
    lda IS_LAST
    beq @next
    rts
.endproc

; In: A = the byte.
.proc command
    ldx #3+ATTENTION+CLOCK
    stx PORT
    clc
    jmp send
.endproc

; In: A = the byte, carry = it is the last.
.proc send
    sta BYTE
    lda PORT
    and #3+ATTENTION
    sta PORT
@ready:
    bit PORT
    bpl @ready
    bcc @start
@pause:
    bit PORT
    bmi @pause
    clc
    bcc @ready
@start:
    ldx #8
@bit:
    ora #CLOCK
    sta PORT
    lsr BYTE
    bcs @show
    ora #DATA
@show:
    and #$FF-CLOCK
    sta PORT
    and #$FF-DATA
    dex
    bne @bit
    ora #CLOCK
    sta PORT
@confirmed:
    bit PORT
    bmi @confirmed
    rts
.endproc

; Out: A = the byte. Sets IS_LAST if the talker paused before it.
.proc receive
    bit PORT
    bvc receive
@listen:
    lda #3
    sta PORT
    ldx #30
@pause:
    bit PORT
    bvc @start
    dex
    bne @pause
    lda #3+DATA
    sta PORT
    sta IS_LAST
    bne @listen
@start:
    ldx #8
@bit:
    bit PORT
    bvc @bit
    lda PORT
    asl a
    ror BYTE
@over:
    bit PORT
    bvs @over
    dex
    bne @bit
    lda #3+DATA
    sta PORT
    lda BYTE
    rts
.endproc
