; Plays tunes that bring their own player. It runs with the chips out of view, so what it writes to the SID stays
; in the RAM below, and is passed on from there: tuned to this machine's clock, and without the voice of an effect.

PSID_CALL_DUE   = $10           ; in psid_timer's high byte
SID_REGISTERS   = 25
THIRD_FILTERED  = $04
THIRD_IS_OFF    = $80

.segment "BSS"
psid_zero_page: .res PSID_ZERO_PAGE_BYTES + 1
psid_timer:     .res 2
psid_pitch:     .res 2
psid_tuned:     .res 1          ; 1 if the pitch is to be raised, and 2 if lowered
psid_row:       .res 1          ; in the tables that have one for PAL and one for NTSC

.segment "CODE"

; In: Y = a tune.
.proc psid_start
    tya
    sec
    sbc #FIRST_PSID
    asl
    ora is_ntsc
    sta psid_row
    ldx #$ff
    stx beat_timer          ; no beat is due, so no effect waits for one
    tax
    lda psid_tuning,x
    sta psid_tuned
    lda #0
    sta psid_timer
    sta psid_timer+1
    ldx #PSID_ZERO_PAGE_BYTES
@clear_own:
    sta psid_zero_page,x
    dex
    bpl @clear_own
    ldx #SID_REGISTERS-1
@clear:
    sta SID_CHIP,x
    dec PROCESSOR_PORT
    sta SID_CHIP,x
    inc PROCESSOR_PORT
    dex
    bpl @clear
    lda psid_row
    and #$fe
    jmp psid_call
.endproc

; In: A = twice a PSID's number for its `init`, and one more for its `play`.
.proc psid_call
    pha
    dec PROCESSOR_PORT
    jsr psid_swap
    pla
    jsr psid_enter
    jsr psid_swap
    inc PROCESSOR_PORT
    rts
.endproc

.proc psid_enter
    tax
    lda psid_before_entry_high,x
    pha
    lda psid_before_entry_low,x
    pha
    lda psid_song,x
    ldx #0
    ldy #0
    rts
.endproc

; Gives the tune its bytes of the zero page, or the game its own back.
.proc psid_swap
    cld
    ldy #PSID_ZERO_PAGE_BYTES
    beq @done
@byte:
    ldx psid_addresses-1,y
    lda 0,x
    pha
    lda psid_zero_page,y
    sta 0,x
    pla
    sta psid_zero_page,y
    dey
    bne @byte
@done:
    rts
.endproc

; In: Y = the tune that is playing.
.proc psid_frame
    cpy #FIRST_PSID
    bcs @is_one
    rts
@is_one:
    ldx psid_row
    lda psid_timer
    clc
    adc psid_rate_low,x
    sta psid_timer
    lda psid_timer+1
    adc psid_rate_high,x
@count:
    sta psid_timer+1
    cmp #PSID_CALL_DUE
    bcc @pass_on
    lda psid_row
    ora #1
    jsr psid_call
    lda psid_timer+1
    sec
    sbc #PSID_CALL_DUE
    bcs @count
@pass_on:
    ldx #0
    jsr psid_voice
    ldx #SID_VOICE_BYTES
    jsr psid_voice
    dec PROCESSOR_PORT
.repeat 4, i
    lda SID_CHIP + SID_VOLUME - 3 + i
    pha
.endrepeat
    inc PROCESSOR_PORT
    lda #$ff
    ldx channel_step+EFFECT_CHANNEL
    beq @routed
    lda #$ff - THIRD_IS_OFF - THIRD_FILTERED
@routed:
    sta score
    pla
    bit score
    bmi @is_heard
    and #$ff - THIRD_IS_OFF
@is_heard:
    and sound_mask
    sta SID_CHIP + SID_VOLUME
    lda score
    ora #THIRD_IS_OFF
    sta score
    pla
    and score
    sta SID_CHIP + SID_VOLUME-1
    pla
    sta SID_CHIP + SID_VOLUME-2
    pla
    sta SID_CHIP + SID_VOLUME-3
    txa
    bne @done
    ldx #2 * SID_VOICE_BYTES
    jmp psid_voice
@done:
    rts
.endproc

; In: X = the offset of a voice's registers.
.proc psid_voice
    dec PROCESSOR_PORT
.repeat SID_VOICE_BYTES, i
    lda SID_CHIP + i,x
    pha
.endrepeat
    inc PROCESSOR_PORT
    pla
    sta SID_CHIP + SID_RELEASE,x
    pla
    sta SID_CHIP + SID_ATTACK,x
    pla
    and sound_mask
    sta SID_CHIP + SID_CONTROL,x
    pla
    sta SID_CHIP + SID_PULSE+1,x
    pla
    sta SID_CHIP + SID_PULSE,x
    pla
    sta psid_pitch+1
    sta score+1
    pla
    sta psid_pitch
    ldy psid_tuned
    beq @write
.repeat 5                       ; the clocks differ by 1/32 + 1/256 + 1/512
    lsr score+1
    ror
.endrepeat
    adc psid_pitch+1
    sta score
    bcc @half
    inc score+1
@half:
    lda psid_pitch+1
    lsr
    adc score
    sta score
    bcc @apply
    inc score+1
@apply:
    dey
    bne @lower
    lda psid_pitch
    clc
    adc score
    tay
    lda psid_pitch+1
    adc score+1
    bcc @tuned
    lda #$ff
    bcs @tuned
@lower:
    lda psid_pitch
    sec
    sbc score
    tay
    lda psid_pitch+1
    sbc score+1
@tuned:
    sta psid_pitch+1
    tya
@write:
    sta SID_CHIP + SID_FREQUENCY,x
    lda psid_pitch+1
    sta SID_CHIP + SID_FREQUENCY+1,x
    rts
.endproc
