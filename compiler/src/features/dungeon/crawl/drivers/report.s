; The sounds and the colours of messages.

SID = $d400                     ; the first voice
BLOW_PITCH   = SID + 1
BLOW_CONTROL = SID + 4
BLOW_DECAY   = SID + 5
BLOW_SUSTAIN = SID + 6
BLOW_VOLUME  = SID + 24

.segment "CODE"

; In: X = a message.  Keeps X.
.proc sound_play
    lda message_wave-TEXT_HIT,x
    beq @done
    ldy #0
    sty BLOW_CONTROL
    sty BLOW_SUSTAIN
    ldy message_pitch-TEXT_HIT,x
    sty BLOW_PITCH
    ldy #15
    sty BLOW_VOLUME
    tay
    and #$0f                    ; the low half is the decay
    sta BLOW_DECAY
    tya
    and #$f0
    ora #1
    sta BLOW_CONTROL
@done:
    rts
.endproc

; In: X = a row, A = a colour.  Paints the text there.
.proc text_paint
    ldy row_lengths,x
    jmp row_paint_to
.endproc

; In: X = a row, A = a colour.  Keeps X.
.proc row_paint
    ldy #SCREEN_COLUMNS
    jmp row_paint_to
.endproc

; As row_paint, in the first Y columns.
.proc row_paint_to
    pha
    lda screen_row_low,x
    sta colour_row
    lda screen_row_high,x
    eor #>(SCREEN ^ COLOUR_RAM)
    sta colour_row+1
    pla
    bpl @next               ; always
@paint:
    sta (colour_row),y
@next:
    dey
    bpl @paint
    rts
.endproc
